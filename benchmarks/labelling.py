"""Counts the actions of a scripted reader who must end with a film's labels.

    python -m benchmarks.labelling HOME RUN_ID [--split val|test]

It reads the run's stored predictions, and only for films that the run was not trained on.
"""

import argparse
import os
from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple

from pipeline.boxes import Detection, Label
from pipeline.detect.indications import USUAL_THRESHOLD
from pipeline.metrics.matching import UNMATCHED, match
from pipeline.metrics.thresholds import ACTIONS_TO_DRAW, least_effort_threshold

FITTING_IOUS = (0.5, 0.3)


class Work(NamedTuple):
    kept: int
    dismissed: int
    drawn: int

    def actions(self, per_drag: int) -> int:
        """Shift+click on each misfit, one key for all the rest, the drags, and one key for read."""
        return self.dismissed + bool(self.kept) + per_drag * self.drawn + 1


def read_film(labels: Sequence[Label], shown: Sequence[Detection], fitting_iou: float) -> Work:
    """Redrawing a misfit takes no more than adjusting it, so the reader never adjusts."""
    kept = int((match(labels, shown, [fitting_iou])[0] != UNMATCHED).sum())
    return Work(kept, len(shown) - kept, len(labels) - kept)


def print_row(title: str, works: Sequence[Work], unaided: Sequence[Work]) -> None:
    cells = [f"{sum(counts) / len(works):.0f}" for counts in zip(*works, strict=True)]
    for per_drag in (ACTIONS_TO_DRAW, 1):
        own, base = (sum(work.actions(per_drag) for work in each) for each in (works, unaided))
        cells.append(f"{own / len(works):.0f} ({own / base:.0%})")
    print(f"| {title} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home")
    parser.add_argument("run", type=int)
    parser.add_argument("--split", choices=["val", "test"], default="test")
    arguments = parser.parse_args()
    os.environ["WELDWEB_HOME"] = arguments.home
    import_module("weldweb.startup").open_installation()
    # These can be imported only once Django has started.
    from weldweb.assistance.starter import open_starter
    from weldweb.experiments.analysis import analysis_of
    from weldweb.experiments.detection import trained_run
    from weldweb.experiments.runs import evaluations_of

    run = trained_run(arguments.run)
    evaluations = evaluations_of(run)
    threshold = least_effort_threshold([s.lenient for s in analysis_of(evaluations["val"]).films])
    evaluation = evaluations[arguments.split]
    films = analysis_of(evaluation).films
    labels = [seen.lenient.film.labels for seen in films]
    starter = open_starter()
    # Any of its kinds may be accepted as the first class.
    untrained = [
        [Detection(i.box, 0, i.score) for i in starter(film) if not i.is_speck(film.mm_per_px)]
        for film in (seen.entry.film for seen in films)
    ]
    sources = {
        "The starter": (USUAL_THRESHOLD, untrained),
        f"Run {run.pk}": (threshold, [seen.lenient.film.detections for seen in films]),
    }
    print(f"Run {run.pk} is {run.study.detector} {run.study.preset} on {run.recipe}.")
    print(f"Its AP50 on these {len(films)} films is {evaluation.scores['map50']:.2f}.\n")
    print("| Proposals | Kept | Dismissed | Drawn | Actions | Actions, a drag as one |")
    print("|---" * 6 + "|")
    unaided = [Work(0, 0, len(own)) for own in labels]
    print_row("None", unaided, unaided)
    for name, (least_score, found) in sources.items():
        shown = [[each for each in own if each.score >= least_score] for own in found]
        for fitting_iou in FITTING_IOUS:
            works = [read_film(*film, fitting_iou) for film in zip(labels, shown, strict=True)]
            print_row(f"{name} from {least_score}, IoU {fitting_iou}", works, unaided)


if __name__ == "__main__":
    main()
