"""Assigns welds to training, validation and test, 6:2:2, with classes as even as they allow."""

from collections.abc import Collection, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

SHARES = np.array([0.6, 0.2, 0.2])
TEST = 2
# What it costs that training, validation or test lacks a class: first learn it, then test it.
ABSENCE_COSTS = np.array([4.0, 0.5, 1.0])
EMPTY_SPLIT_FACTOR = 1000
# With more welds than this, placing them in order is already even.
MAX_WELDS_TO_REFINE = 150
MAX_REFINING_ROUNDS = 5


def assign_splits(
    contents: NDArray[np.int64], fixed: Sequence[int | None], untestable: Collection[int] = ()
) -> list[int]:
    """The split (0, 1 or 2) of each weld. The same input always gives the same splits.

    `contents` has a row per weld: its films, then its labels of each class. Of the welds that are
    not fixed, the untestable go to training or validation.
    """
    present = contents[:, contents.sum(axis=0) > 0]
    shares = present / present.sum(axis=0)
    held = np.zeros((len(SHARES), shares.shape[1]))
    splits = [split or 0 for split in fixed]
    free = [weld for weld, split in enumerate(fixed) if split is None]
    for weld, split in enumerate(fixed):
        if split is not None:
            held[split] += shares[weld]

    # Welds that hold most of something are the hardest to place, so they go first.
    # The few that can be tested on wait, so that they fill the gap that the others leave.
    free.sort(key=lambda weld: (weld not in untestable, -shares[weld].max()))
    one_hot = np.eye(len(SHARES))[:, :, None]
    for weld in free:
        behind = SHARES[:, None] * (held.sum(axis=0) + shares[weld]) - held
        choices = behind[:TEST] if weld in untestable else behind
        splits[weld] = int(np.argmax(choices @ shares[weld]))
        held += one_hot[splits[weld]] * shares[weld]

    if len(free) <= MAX_WELDS_TO_REFINE:
        for _ in range(MAX_REFINING_ROUNDS):
            if not _refine(splits, free, shares, held, untestable):
                break
    return splits


def _cost(held: NDArray[np.float64]) -> float:
    # The films weigh as much as all classes together.
    weights = np.ones(held.shape[1])
    weights[0] = max(held.shape[1] - 1, 1)
    unevenness = ((held - SHARES[:, None]) ** 2 @ weights).sum()
    absent = held < 1e-9
    absences = absent[:, 1:].sum(axis=1) + EMPTY_SPLIT_FACTOR * absent[:, 0]
    return float(unevenness + absences @ ABSENCE_COSTS)


def _refine(
    splits: list[int],
    free: list[int],
    shares: NDArray[np.float64],
    held: NDArray[np.float64],
    untestable: Collection[int],
) -> bool:
    """Makes every move of one weld, and swap of two, that helps. True if any did."""
    first_cost = cost = _cost(held)

    def attempt(moves: dict[int, int]) -> None:
        nonlocal cost
        if any(split == TEST and weld in untestable for weld, split in moves.items()):
            return
        trial = held.copy()
        for weld, split in moves.items():
            trial[splits[weld]] -= shares[weld]
            trial[split] += shares[weld]
        if (trial_cost := _cost(trial)) < cost - 1e-12:
            held[:], cost = trial, trial_cost
            for weld, split in moves.items():
                splits[weld] = split

    for weld in free:
        for split in range(len(SHARES)):
            attempt({weld: split})
    for one, other in combinations(free, 2):
        if splits[one] != splits[other]:
            attempt({one: splits[other], other: splits[one]})
    return cost < first_cost


def assign_folds(contents: NDArray[np.int64], count: int) -> list[int]:
    """The fold of each weld, evening out films and labels. No fold is left empty."""
    present = contents[:, contents.sum(axis=0) > 0]
    shares = present / present.sum(axis=0)
    held = np.zeros((count, shares.shape[1]))
    folds = [0] * len(shares)
    for weld in np.argsort(-shares.max(axis=1), kind="stable").tolist():
        folds[weld] = int(np.argmin(held @ shares[weld]))
        held[folds[weld]] += shares[weld]
    return folds
