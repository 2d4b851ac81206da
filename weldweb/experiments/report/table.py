from collections.abc import Iterator, Sequence

from annotations.models import Snapshot
from pipeline.errors import InputError
from pipeline.formats.tables import csv_content
from weldweb.experiments.calls import FIGURES, mean_calls
from weldweb.experiments.leaderboard import Films, Row, differences_in, rows_as_asked
from weldweb.experiments.models import Evaluation, Study

HEADER = ["recipe", "against", "films", "class", "seed", "ap50", "low", "high"]
HEADER += ["labels", "welds", "verdict", "split_leaks"]
ALL_CLASSES = "(mean)"


def scored_rows(study: Study, snapshot: Snapshot) -> list[Row]:
    rows = rows_as_asked(study, snapshot)
    if not rows:
        raise InputError(f"No run of the study has been scored on snapshot {snapshot.number} yet.")
    return rows


def report_csv(study: Study, snapshot: Snapshot) -> bytes:
    """A row for each mean over seeds, for each seed, and for each difference."""
    rows = scored_rows(study, snapshot)
    lines = [line for row in rows for line in _score_lines(row)]
    lines += _difference_lines(study, snapshot)
    lines = [line | {"films_left_out": _left_out_of(snapshot, line["films"])} for line in lines]
    header = HEADER + FIGURES + ["films_left_out"] * bool(snapshot.left_out)
    header += ["pictures_known"] * (not study.pictures_known)
    caveats = {"split_leaks": "yes" if rows[0].leaks else "no", "pictures_known": "no"}
    return csv_content(header, ([(line | caveats).get(key) for key in header] for line in lines))


def _left_out_of(snapshot: Snapshot, films: object) -> int:
    """Cross-validation would have scored every one."""
    counts = snapshot.left_out
    return int(sum(counts.values()) if films == Films.HELD_OUT else counts.get(films, 0))


def _score_lines(row: Row) -> Iterator[dict[str, object]]:
    for split, scores in row.scores.items():
        for name, figure in (
            {ALL_CLASSES: scores["map50"]} | scores["classes"] if scores else {}
        ).items():
            line = {"recipe": row.name, "films": split, "class": name}
            is_overall = figure is scores["map50"]
            mean = {"seed": "mean", "ap50": figure["value"]}
            yield line | figure | mean | _calls(row.evaluations(split), is_overall)
            for each in row.evaluations(split):
                ap50 = each.scores["map50"] if is_overall else each.scores["classes"][name]["ap50"]
                yield line | {"seed": each.run.seed, "ap50": ap50} | _calls([each], is_overall)


def _calls(evaluations: Sequence[Evaluation], is_overall: bool) -> dict[str, object]:
    calls = is_overall and mean_calls(evaluations)
    return {name: calls[name] for name in FIGURES} if calls else {}


def _difference_lines(study: Study, snapshot: Snapshot) -> Iterator[dict[str, object]]:
    for each in differences_in(study, snapshot):
        pair = {"recipe": each["name"], "against": each["against_name"], "films": each["split"]}
        for name, figure in ({ALL_CLASSES: each["map50"]} | each["classes"]).items():
            yield pair | figure | {"class": name, "seed": "mean", "ap50": figure["value"]}
