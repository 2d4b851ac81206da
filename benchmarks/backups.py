"""Time and memory of backup, restore and doctor, with 100,000 synthetic films.

python -m benchmarks.backups [--films N] [--home FOLDER]
"""

import argparse
import hashlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from annotations.storage.files import original_name
from tests.support.installation import Installation
from tests.support.services import Postgresql
from tests.support.stored import query


def seed(installation: Installation, film_count: int) -> None:
    seeding = [sys.executable, "-m", "benchmarks.load_seeding", str(film_count)]
    subprocess.run(seeding, env=installation.environment, check=True, stdout=subprocess.DEVNULL)
    # A synthetic film's hash is that of its id, so a few bytes can stand for its file.
    for (id,) in query(installation.home, "SELECT id FROM annotations_film WHERE NOT simulated"):
        content = str(id).encode()
        path = installation.home / "files" / original_name(hashlib.sha256(content).hexdigest())
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


def measure(database: str, installation: Installation, *arguments: object) -> None:
    started = time.monotonic()
    command = installation.command(*arguments)
    process = subprocess.Popen(command, env=installation.environment, stdout=sys.stderr)
    _, status, usage = os.wait4(process.pid, 0)
    seconds, cpu_seconds = time.monotonic() - started, usage.ru_utime + usage.ru_stime
    figures = f"{seconds:.0f} s | {cpu_seconds:.0f} s | {usage.ru_maxrss / 1024:.0f} MiB"
    print(f"| `{arguments[0]}` | {database} | {figures} |", flush=True)
    assert status == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--films", type=int, default=100_000)
    parser.add_argument("--home", type=Path, help="seed here, or use what was seeded before")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary, Postgresql() as postgresql:
        folder = Path(temporary)
        seeded = Installation(
            options.home or folder / "big", DJANGO_SETTINGS_MODULE="weldweb.settings"
        )
        seed(seeded, options.films)
        team = Installation(folder / "team", **postgresql.new_database())
        print("| Command | Database | Time | Its CPU time | Peak memory |\n|---|---|---|---|---|")
        measure("SQLite", seeded, "backup", folder / "there.tar")
        measure("SQLite", seeded, "doctor")
        measure("PostgreSQL", team, "restore", folder / "there.tar")
        measure("PostgreSQL", team, "backup", folder / "back.tar")
        measure("SQLite", Installation(folder / "back"), "restore", folder / "back.tar")


if __name__ == "__main__":
    main()
