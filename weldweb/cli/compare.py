from itertools import combinations
from statistics import fmean
from typing import Any

from django.db import transaction

from annotations.projects import project_named
from weldweb.cli.output import messages, print_json, print_table
from weldweb.cli.own_jobs import reserve, run_here
from weldweb.experiments.leaderboard import runs_in_full, scores_of
from weldweb.experiments.studies import start_study


def run(
    project_name: str, recipes: list[str], seeds: int, preset: str, bead_crop: bool, as_json: bool
) -> None:
    with transaction.atomic():
        study = start_study(
            project_named(project_name),
            preset=preset,
            recipes=recipes,
            seeds=seeds,
            bead_crop=bead_crop,
        )
        titles = {study.job: ""}
        for each in study.runs.all():
            title = f"{each.recipe}, seed {each.seed}: "
            titles |= {each.training_job: title, each.evaluation_job: title}
        reserve(*titles)
    for warning in study.snapshot.warnings:
        messages.print(warning)
    run_here(titles)

    runs = [
        {"id": each.pk, "recipe": each.recipe, "seed": each.seed}
        | {"train_seconds": each.train_seconds}
        | (scores_of(each) or {})
        for each in runs_in_full().filter(study=study)
    ]
    if as_json:
        print_json({"study": study.pk, "runs": runs, "differences": _differences(runs)})
        return
    classes = study.snapshot.class_names
    print_table(
        ["recipe", "seed", "run", "train mAP50", "val mAP50", "test mAP50"]
        + [f"test {name}" for name in classes],
        (_row(each, classes) for each in runs),
    )


def _row(run: dict[str, Any], classes: list[str]) -> list[object]:
    means = [run[split]["map50"] for split in ("train", "val", "test")]
    per_class = [run["test"]["classes"][name]["ap50"] for name in classes]
    return [run["recipe"], run["seed"], run["id"], *means, *per_class]


def _differences(runs: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each recipe's mean test mAP50 less that of each recipe before it."""
    figures: dict[str, list[float]] = {}
    for each in runs:
        if each["test"]["map50"] is not None:
            figures.setdefault(each["recipe"], []).append(each["test"]["map50"])
    return [
        {
            "recipe": later,
            "against": earlier,
            "map50": fmean(figures[later]) - fmean(figures[earlier]),
        }
        for earlier, later in combinations(figures, 2)
    ]
