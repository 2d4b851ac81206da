"""Searches the grid on validation films, and trains the chosen setting."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from pipeline.detect.classic.examples import LabelledFilm, Pool
from pipeline.detect.classic.features import Indices
from pipeline.detect.classic.grid import Cell, Grid, confusion, correlations, mean_of_known
from pipeline.detect.classic.model import Classifier
from pipeline.detect.classic.network import Network
from pipeline.detect.classic.pca import PrincipalComponents
from pipeline.detect.classic.presets import USUAL_SETTING, ClassicPreset, Setting
from pipeline.detect.classic.regularisers import REGULARISERS, Examples
from pipeline.errors import InputError

Progress = Callable[[float, str], None]
"""Takes the share that is done and a message. It may raise to cancel the work."""

# Keeps some of the plainly false candidates among the examples.
LEAST_ODDS = 0.05
ADVICE = {
    "flattened": "Label more defects, with tight boxes, and check the films' polarity.",
    "otsu": "Plain Otsu outlines only the deepest defects: choose another preset.",
}


class Trained(NamedTuple):
    model: Classifier
    setting: Setting
    grid: Grid | None
    """None if no validation candidate was a defect, so that there was nothing to choose by."""


class _Trainer:
    def __init__(self, pool: Pool, preset: ClassicPreset, rng: np.random.Generator) -> None:
        self.pool, self.preset, self.rng = pool, preset, rng
        self.components = PrincipalComponents(pool.inputs)

    def salient_examples(self) -> Indices:
        odds = np.sqrt(self.pool.salience) + LEAST_ODDS
        return self.pool.draw(self.preset.false_examples, odds, self.rng)

    def hard_examples(self, setting: Setting, network: Network) -> Indices:
        """Mostly the false candidates that this network takes for defects."""
        outputs = network(self.components.keeping(setting.percent)(self.pool.inputs))
        odds = (1 - outputs[:, -1]).clip(0) + LEAST_ODDS
        return self.pool.draw(self.preset.false_examples, odds, self.rng)

    def fit(self, setting: Setting, drawn: Indices) -> Network:
        inputs = self.components.keeping(setting.percent)(self.pool.inputs[drawn])
        examples = Examples(inputs, self.pool.targets[drawn], self.pool.is_watched[drawn])
        start = Network.random(inputs.shape[1], setting.units, examples.targets.shape[1], self.rng)
        return REGULARISERS[setting.regulariser](start, examples, self.preset.steps)

    def search(self, val: Pool, progress: Progress) -> list[Cell]:
        """Every setting learns from the same examples."""
        pilot = self.fit(USUAL_SETTING, self.salient_examples())
        drawn, settings = self.hard_examples(USUAL_SETTING, pilot), self.preset.settings
        cells: list[Cell] = []
        # Shares that keep the same components are one network.
        known: dict[tuple[str, int, int], list[float | None]] = {}
        for done, setting in enumerate(settings):
            progress(done / len(settings), f"Trying setting {done + 1} of {len(settings)}")
            inputs = self.components.count_for(setting.percent)
            if (key := (setting.regulariser, inputs, setting.units)) not in known:
                projected = self.components.keeping(setting.percent)(val.inputs)
                known[key] = correlations(self.fit(setting, drawn)(projected), val.targets)
            cells.append(Cell(*setting, inputs, known[key], mean_of_known(known[key])))
        return cells

    def committee(self, setting: Setting, progress: Progress) -> Network:
        """Each member after the first dwells on the false calls of those before it."""
        members = [self.fit(setting, self.salient_examples())]
        while len(members) < self.preset.members:
            progress(1, "Training the chosen setting")
            drawn = self.hard_examples(setting, Network.averaging(members))
            members.append(self.fit(setting, drawn))
        return Network.averaging(members)


def train(
    films: Sequence[LabelledFilm],
    val_films: Sequence[LabelledFilm],
    class_count: int,
    preset: ClassicPreset,
    seed: int,
    progress: Progress,
) -> Trained:
    """The setting with the best mean correlation on `val_films` is chosen, as in the paper."""
    rng = np.random.default_rng(seed)
    pool, val = Pool(films, class_count, rng), Pool(val_films, class_count, rng)
    if not pool.is_defect.any():
        raise InputError(
            "No candidate on the training films outlines a labelled defect, so there is nothing "
            f"to learn from. {ADVICE[preset.segmentation]}"
        )
    # The matrices are small, so further threads only wait for one another.
    with threadpool_limits(1, "blas"):
        trainer, setting = _Trainer(pool, preset, rng), USUAL_SETTING
        can_choose = len(np.unique(val.targets[:, -1])) > 1
        if cells := trainer.search(val, progress) if can_choose else []:
            chosen = max(range(len(cells)), key=lambda index: cells[index].mean)
            setting = preset.settings[chosen]
        network = trainer.committee(setting, progress)
    model = Classifier(preset.segmentation, trainer.components.keeping(setting.percent), network)
    if not cells:
        return Trained(model, setting, None)
    counts = confusion(network(model.projection(val.inputs)), val.targets)
    return Trained(model, setting, Grid(cells, chosen, counts))
