"""WELDWEB_HOME, the folder that holds an installation."""

import os
import secrets
from pathlib import Path

from filelock import FileLock

from pipeline.errors import InputError


def prepare_home() -> Path:
    """Makes the folder on first use, for its owner's eyes only."""
    home = Path(os.environ.get("WELDWEB_HOME") or "~/.weldweb").expanduser().resolve()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        for folder in ("cache", "database", "files", "scratch"):
            (home / folder).mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise InputError(f"{home} can't be used as WELDWEB_HOME: {error.strerror}.") from error
    return home


def secret_key(home: Path) -> str:
    path = home / "secret-key"
    with FileLock(home / "scratch" / "secret-key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
    return path.read_text()
