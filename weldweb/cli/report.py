from pathlib import Path

from annotations.splits.snapshots import snapshot_numbered
from pipeline.errors import InputError
from weldweb.cli.output import check_output_file
from weldweb.experiments.models import Study
from weldweb.experiments.report import report_csv, report_html


def run(study_id: int, number: int | None, output: Path) -> None:
    study = Study.objects.filter(pk=study_id).first()
    if study is None:
        raise InputError(f"There is no study {study_id}.")
    if output.suffix.lower() not in (".html", ".csv"):
        raise InputError(f"{output} should end in .html or .csv.")
    check_output_file(output)
    snapshot = study.snapshot if number is None else snapshot_numbered(study.project, number)
    is_table = output.suffix.lower() == ".csv"
    output.write_bytes(report_csv(study, snapshot) if is_table else report_html(study, snapshot))
