"""AP50 of the default recipe beside other recipes, stock Ultralytics, and itself less one part.

python -m benchmarks.accuracy OUT --film gdxray --inverted steel-pipe --simulated

Runs are kept in OUT, so a second call only trains what is new. Choose with --split val.
"""

import argparse
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.datasets import Film, FilmSet, add_set_options, chosen_sets
from benchmarks.trainings import STOCK, VARIANTS, Outcome, outcome_of
from pipeline.detect.yolo.presets import PRESETS
from pipeline.metrics import (
    Sample,
    ScoredFilm,
    estimate,
    looks_dark,
    measure_contrast,
    rank,
    resampled_ap50,
    score,
    weld_draws,
)
from pipeline.metrics.matching import UNMATCHED, match


def labels_by_weld(films: Mapping[int, Film]) -> list[int]:
    return list(Counter(film.weld for film in films.values() for _ in film.labels).values())


def sample_of(
    given: FilmSet, films: Mapping[int, Film], outcomes: Sequence[Outcome], is_fixed: bool = False
) -> Sample:
    """Each seed's mAP50, on the films and on resamples of their welds."""
    welds = sorted({film.weld for film in films.values()})
    weld_of_film = [welds.index(film.weld) for film in films.values()]
    values, resampled, draws = [], [], weld_draws(len(welds))
    for outcome in outcomes:
        scored = [(film.labels, outcome.found[place]) for place, film in films.items()]
        values.append(score(given.class_names, scored).map50)
        by_class = resampled_ap50(rank(len(given.class_names), scored), weld_of_film, draws)
        resampled.append(np.ma.masked_invalid(by_class).mean(axis=1).filled(np.nan))
    return Sample(values, np.array(resampled), is_fixed)


def row_of(given: FilmSet, films: Mapping[int, Film], outcomes: Sequence[Outcome]) -> list[str]:
    """mAP50 with its interval, each seed's, and each class's mean AP50."""
    sample = sample_of(given, films, outcomes)
    value, low, high = estimate(sample, labels_by_weld(films))
    scores = [
        score(given.class_names, [(film.labels, own.found[i]) for i, film in films.items()])
        for own in outcomes
    ]
    classes = [
        f"{name} {fmean(each.classes[name].ap50 for each in scores):.2f}"
        for name, own in scores[0].classes.items()
        if own.labels
    ]
    return [
        f"{value:.3f}" + ("" if low is None else f" ({low:.2f} to {high:.2f})"),
        ", ".join(f"{each:.3f}" for each in sample.values),
        ", ".join(classes),
        f"{fmean(outcome.seconds for outcome in outcomes):.0f} s",
    ]


def print_levels(given: FilmSet, films: Mapping[int, Film], outcomes: Sequence[Outcome]) -> None:
    """AP50 by contrast level on film. What matches a label of another level counts neither way."""
    levels = {
        place: [
            measure_contrast(raw, box, looks_dark(raw, box) is not False).level
            for box, _ in film.labels
        ]
        for place, film in films.items()
        for raw in [film.stages.film]
    }
    for level in 1, 2, 3:
        runs = []
        for outcome in outcomes:
            scored = []
            for place, film in films.items():
                found, own = outcome.found[place], levels[place]
                taken = match(film.labels, found, [0.5])[0]
                labels = [each for each, its in zip(film.labels, own, strict=True) if its == level]
                kept = [
                    detection
                    for detection, label in zip(found, taken, strict=True)
                    if label == UNMATCHED or own[label] == level
                ]
                scored.append(ScoredFilm(labels, kept))
            runs.append(score(given.class_names, scored).classes)
        figures = [
            f"{name} {fmean(run[name].ap50 for run in runs):.2f} ({own.labels} labels)"
            for name, own in runs[0].items()
            if own.labels
        ]
        print(f"  level {level}: {', '.join(figures)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    add_set_options(parser)
    parser.add_argument(
        "--variants", nargs="+", choices=VARIANTS, default=["default", "proposed", STOCK]
    )
    parser.add_argument("--preset", choices=PRESETS, default="quick")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--stock-seconds", type=float, help="by default, as long as ours took")
    parser.add_argument("--split", choices=["val", "test"], default="test")
    parser.add_argument(
        "--hold-out", nargs="+", default=[], help="training welds to validate on; use another OUT"
    )
    options = parser.parse_args()
    for title, read in chosen_sets(options).items():
        given, folder = read().holding_out(options.hold_out), options.out.resolve() / title
        films = {i: film for i, film in enumerate(given.films) if film.split == options.split}
        outcomes = {
            variant: [
                outcome_of(
                    given, variant, options.preset, seed, folder, seconds=options.stock_seconds
                )
                for seed in range(options.seeds)
            ]
            for variant in options.variants
        }
        print(f"\n{title}, {options.split} films\n")
        print("| Variant | mAP50 (95% interval) | Seeds | Classes | Time |\n" + "|---" * 5 + "|")
        for variant, own in outcomes.items():
            print(f"| {variant} | {' | '.join(row_of(given, films, own))} |")
        if "default" in outcomes:
            print("\ndefault, by contrast level:")
            print_levels(given, films, outcomes["default"])


if __name__ == "__main__":
    main()
