import signal
from pathlib import Path

from pipeline.text import storable
from weldweb.audit.log import COMMAND
from weldweb.audit.models import Topic
from weldweb.cli.backup import report
from weldweb.maintenance.restore import restore
from weldweb.terminal import ProgressLine, messages


def run(path: Path, upgrade: bool, as_json: bool) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ProgressLine() as line:
        restored = restore(path, line.progress, upgrade=upgrade)
    if upgrade:
        made = {"made_at": restored.manifest.made_at}
        COMMAND.record(Topic.INSTALLATION, "Restored a backup", storable(str(path)), details=made)
    if count := restored.altered_rows:
        messages.print(f"Rows with characters that PostgreSQL lacks, now U+FFFD: {count:,}.")
    report("Restored", path, restored.manifest, restored.file_count, restored.faults, as_json)
