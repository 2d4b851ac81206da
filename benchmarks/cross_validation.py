"""Does preprocessing help? Each recipe's mAP50, cross-validated over all of a set's welds.

python -m benchmarks.cross_validation OUT --film gdxray --inverted steel-pipe

Runs are kept in OUT, so a second call only trains what is new.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.accuracy import labels_by_weld, sample_of
from benchmarks.datasets import FilmSet, add_set_options, chosen_sets
from benchmarks.trainings import Outcome, outcome_of
from pipeline.detect.yolo.presets import PRESETS
from pipeline.metrics import difference, estimate, score
from pipeline.metrics.intervals import Estimate
from pipeline.splitting import assign_folds

BASELINE, *OTHERS = RECIPES = ("raw", "typical", "proposed", "residual")


def folds_of(given: FilmSet, count: int) -> list[FilmSet]:
    """Each holds its own welds out as test films, and trains on all the others."""
    welds = sorted({film.weld for film in given.films})
    contents = np.zeros((len(welds), 1 + len(given.class_names)), np.int64)
    for film in given.films:
        columns = [0, *(1 + label.class_index for label in film.labels)]
        np.add.at(contents[welds.index(film.weld)], columns, 1)
    fold_of = dict(zip(welds, assign_folds(contents, count), strict=True))
    return [
        given._replace(
            films=[
                film._replace(split="test" if fold_of[film.weld] == fold else "train")
                for film in given.films
            ]
        )
        for fold in range(count)
    ]


def pooled(folds: Sequence[FilmSet], recipe: str, preset: str, seed: int, folder: Path) -> Outcome:
    outcomes = [
        outcome_of(fold, recipe, preset, seed, folder, f"fold-{number}-of-{len(folds)}-")
        for number, fold in enumerate(folds, 1)
    ]
    found = {place: own for outcome in outcomes for place, own in outcome.found.items()}
    return Outcome(sum(outcome.seconds for outcome in outcomes), found)


def in_words(figure: Estimate, sign: str = "") -> str:
    value, low, high = figure
    return f"{value:{sign}.2f}" + ("" if low is None else f" ({low:{sign}.2f} to {high:{sign}.2f})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    add_set_options(parser)
    parser.add_argument("--preset", choices=PRESETS, default="demo")
    parser.add_argument("--folds", type=int, default=3)
    parser.add_argument("--seeds", type=int, default=1)
    options = parser.parse_args()
    for title, read in chosen_sets(options).items():
        given, folder = read(), options.out.resolve() / title
        folds, films = folds_of(given, options.folds), dict(enumerate(given.films))
        outcomes = {
            recipe: [pooled(folds, recipe, options.preset, s, folder) for s in range(options.seeds)]
            for recipe in RECIPES
        }
        # With one seed there is no telling how much is luck, so intervals cover the welds alone.
        samples = {
            recipe: sample_of(given, films, own, is_fixed=len(own) == 1)
            for recipe, own in outcomes.items()
        }
        counts = labels_by_weld(films)
        print(f"\n{title}\n\n| Recipe | mAP50 | Less {BASELINE} | Classes, first seed |")
        print("|---" * 4 + "|")
        for recipe, sample in samples.items():
            gain = difference(sample, samples[BASELINE], counts, len(OTHERS)).estimate
            scored = [(film.labels, outcomes[recipe][0].found[i]) for i, film in films.items()]
            classes = score(given.class_names, scored).classes.items()
            cells = [
                recipe,
                in_words(estimate(sample, counts)),
                "" if recipe == BASELINE else in_words(gain, "+"),
                ", ".join(f"{name} {own.ap50:.2f}" for name, own in classes if own.labels),
            ]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
