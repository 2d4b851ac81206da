from collections import defaultdict
from pathlib import Path

from django.db import transaction

from annotations.importing import Outcome
from annotations.projects import find_or_create_project
from pipeline.errors import InputError
from pipeline.formats import SourceFile, local_files, read_dataset
from weldweb.cli.output import messages, print_json
from weldweb.cli.own_jobs import reserve, run_here
from weldweb.transfers.imports import create_import, outcome_counts, start_import
from weldweb.transfers.models import Import, ImportItem

REMARKABLE = [Outcome.SKIPPED, Outcome.DUPLICATE, Outcome.REFUSED, Outcome.PROBLEM]


def run(
    paths: list[Path], project_name: str, polarity: str, welds: Path | None, as_json: bool
) -> None:
    _check_before_making_a_project(paths, welds)
    with transaction.atomic():
        batch = create_import(find_or_create_project(project_name), polarity, None)
        start_import(batch, paths, welds)
        assert batch.job
        reserve(batch.job)
    run_here({batch.job: ""})
    counts = outcome_counts(batch)
    if as_json:
        items = batch.items.values("path", "line", "outcome", "message", "film")
        print_json({"project": batch.project.name, "counts": counts, "items": list(items)})
    else:
        _print_remarks(batch)
        summary = ", ".join(f"{count} {outcome}" for outcome, count in counts.items() if count)
        print(f"{batch.project.name}: {summary}.")
    if faults := batch.items.filter(outcome__in=[Outcome.REFUSED, Outcome.PROBLEM]):
        more = f" ({len(faults) - 1} more)" if len(faults) > 1 else ""
        raise InputError(f"Not everything was imported. {_line(faults[0])}{more}")


def _check_before_making_a_project(paths: list[Path], welds: Path | None) -> None:
    dataset = read_dataset(local_files(paths), SourceFile.on_disk(welds) if welds else None)
    if not dataset.pictures:
        reasons = [f" {note.place}: {note.message}" for note in dataset.refused + dataset.problems]
        raise InputError(f"No films were found.{''.join(reasons[:1])}")


def _line(item: ImportItem) -> str:
    return f"{item.path}{f', line {item.line}' if item.line else ''}: {item.message}"


def _print_remarks(batch: Import) -> None:
    skipped = defaultdict(list)
    for item in batch.items.filter(outcome__in=REMARKABLE):
        if item.outcome == Outcome.SKIPPED:
            skipped[Path(item.path).parent, item.message].append(item)
        else:
            messages.print(f"{item.outcome}: {_line(item)}")
    for (folder, message), items in skipped.items():
        many = f"{len(items)} files in {folder}: {message}"
        messages.print(f"skipped: {_line(items[0]) if len(items) == 1 else many}")
