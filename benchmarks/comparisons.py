"""How often equal recipes are called different, and a true gain is found, on simulated results.

python -m benchmarks.comparisons [--studies 400]

Welds differ in how many defects they have and how hard those are. Each recipe suits some welds and
defects better than the other does, and each seed is lucky or not, all averaging out to nothing.
A study has two classes, which are independent of each other.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from math import comb

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq

from pipeline.metrics import Sample, class_comparisons, difference, resampled_ap50, weld_draws
from pipeline.metrics.scoring import Ranking

SEEDS, CLASSES = 3, 2
RECIPE_COUNTS = (2, 3, 5)
USUAL_SKILL = 1.3
FALSE_CALLS_PER_WELD = 60
# Standard deviations, in units of the false calls' scores.
WELD_SPREAD, DEFECT_SPREAD, SEED_SPREAD = 0.5, 0.8, 0.06
SUITS_WELD, SUITS_DEFECT, NOISE = 0.15, 0.3, 0.3


class TestSet:
    def __init__(self, weld_count: int, random: np.random.Generator) -> None:
        self.random = random
        self.labels = np.ceil(random.lognormal(np.log(15), 0.8, weld_count)).astype(np.int64)
        self.weld_of = np.repeat(np.arange(weld_count), self.labels)
        self.ease = self._effects(WELD_SPREAD, DEFECT_SPREAD)
        self.astray_on = np.repeat(np.arange(weld_count), FALSE_CALLS_PER_WELD)
        self.lures = random.normal(0, 0.9, len(self.astray_on))

    def _effects(self, of_weld: float, of_defect: float) -> NDArray[np.float64]:
        by_weld = self.random.normal(0, of_weld, len(self.labels))[self.weld_of]
        return by_weld + self.random.normal(0, of_defect, len(self.weld_of))

    def sample(self, skill: float, draws: NDArray[np.float32]) -> Sample:
        """The first row of `draws` is the test set as it is."""
        suits = self._effects(SUITS_WELD, SUITS_DEFECT)
        figures = []
        for luck in self.random.normal(0, SEED_SPREAD, SEEDS):
            scores = np.concatenate([skill + luck + self.ease + suits, self.lures])
            scores += self.random.normal(0, NOISE, len(scores))
            order = np.argsort(-scores)
            hits = (order < len(self.weld_of))[None]
            welds = np.concatenate([self.weld_of, self.astray_on])[order]
            ranking = Ranking(
                self.labels[:, None], welds, 0 * welds, scores[order], hits, hits | True
            )
            figures.append(resampled_ap50(ranking, range(len(self.labels)), draws)[:, 0])
        return Sample([own[0] for own in figures], np.array(figures)[:, 1:])


def true_ap50(skill: float) -> float:
    everything = np.ones((1, 3000), np.float32)
    return float(np.mean(TestSet(3000, np.random.default_rng(0)).sample(skill, everything).values))


def figures_of(
    classes: Sequence[TestSet], skill: float, draws: NDArray[np.float32]
) -> list[Sample]:
    """One recipe's mAP50, and then each class's AP50."""
    own = [each.sample(skill, draws) for each in classes]
    values = np.mean([each.values for each in own], axis=0)
    return [Sample(values.tolist(), np.mean([each.resampled for each in own], axis=0)), *own]


def outcomes(weld_count: int, better_skill: float, studies: int) -> Counter[tuple[int, str]]:
    """In how many studies each thing happened, for each number of recipes."""
    random = np.random.default_rng(weld_count)
    draws = np.vstack([np.ones(weld_count, np.float32), weld_draws(weld_count, 200)])
    counts: Counter[tuple[int, str]] = Counter()
    for _ in range(studies):
        classes = [TestSet(weld_count, random) for _ in range(CLASSES)]
        labels = [np.sum([each.labels for each in classes], axis=0), *(c.labels for c in classes)]
        equal = [figures_of(classes, USUAL_SKILL, draws) for _ in range(max(RECIPE_COUNTS))]
        better = figures_of(classes, better_skill, draws)
        for count in RECIPE_COUNTS:
            recipes, pairs = equal[:count], comb(count, 2)
            on_map = any_difference(recipes, labels, [0], pairs)
            per_class = class_comparisons(pairs, labels[1:])
            on_a_class = any_difference(recipes, labels, range(1, 1 + CLASSES), per_class)
            gain = difference(better[0], equal[0][0], labels[0], pairs)
            counts[count, "uncorrected"] += any_difference(recipes, labels, [0], 1)
            counts[count, "on mAP"] += on_map
            counts[count, "on anything"] += on_map or on_a_class
            counts[count, "gain"] += gain.conclusion == "better"
    return counts


def any_difference(
    recipes: Sequence[Sequence[Sample]],
    labels: Sequence[NDArray[np.int64]],
    figures: Sequence[int],
    comparisons: int,
) -> bool:
    return any(
        difference(one[at], other[at], labels[at], comparisons).conclusion != "cannot tell"
        for one, other in combinations(recipes, 2)
        for at in figures
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=400)
    studies = parser.parse_args().studies
    usual = true_ap50(USUAL_SKILL)
    better = brentq(lambda skill: true_ap50(skill) - usual - 0.1, USUAL_SKILL, 3, xtol=1e-3)
    print(f"True AP50 {usual:.2f}; {SEEDS} seeds; {studies} studies a cell, of 200 resamples.\n")
    columns = {
        "uncorrected": "Any false difference on mAP, uncorrected",
        "on mAP": "Any false difference on mAP",
        "on anything": "On mAP or a class",
        "gain": "A 10-point gain found",
    }
    print(f"| Test welds | Recipes | {' | '.join(columns.values())} |\n|{'---|' * 6}")
    for weld_count in (4, 10, 40):
        counts = outcomes(weld_count, better, studies)
        for recipes in RECIPE_COUNTS:
            shares = " | ".join(f"{counts[recipes, name] / studies:.1%}" for name in columns)
            print(f"| {weld_count} | {recipes} | {shares} |", flush=True)


if __name__ == "__main__":
    main()
