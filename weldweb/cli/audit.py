from pathlib import Path

from weldweb.audit.log import as_csv
from weldweb.audit.models import Event
from weldweb.cli.output import check_output_file


def run(output: Path) -> None:
    check_output_file(output)
    with output.open("wb") as stream:
        stream.writelines(as_csv(Event.objects.all()))
