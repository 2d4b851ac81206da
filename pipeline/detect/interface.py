"""What a detector must say and do to take part in studies."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pipeline.detect.settings import Setting, Settings
from pipeline.detect.types import Finder, Monitor, TrainingMonitor, TrainingRequest, TrainingResult
from pipeline.errors import InputError


@dataclass(frozen=True)
class Preset:
    description: str
    settings: Settings
    """A value for each of the detector's settings."""


class RunPage(NamedTuple):
    """A page that only this detector's trained runs have."""

    path: str
    """After the run's own address. The front end's router needs a page there."""
    title: str


@dataclass(frozen=True)
class LocalFiles:
    """The files that settings may refer to."""

    start_weights: Path | None = None
    """Those of the model that `start_from` names."""
    may_read_paths: bool = False
    """Whether a setting may be a path. Never for settings that came over the network."""


class Detector(ABC):
    name: str
    """As in `--detector`, and as studies store it."""
    title: str
    description: str
    presets: Mapping[str, Preset]
    settings: Sequence[Setting] = ()
    added_settings: Sequence[str] = ()
    """Keys whose preset values would be untrue of a study that was stored without them."""
    default_preset = "quick"
    default_recipes: Sequence[str] = ("raw",)
    suggested_seeds = 1
    bead_crop_description = "The detector sees only each film's weld region."
    has_epochs = False
    """Whether training reports epochs, from which a run's page draws learning curves."""
    exports_onnx = False
    pages: Sequence[RunPage] = ()
    chosen_setting: str | None = None
    """The key, in a run's settings, of what validation films chose. Reports list it."""

    @abstractmethod
    def train(self, request: TrainingRequest, monitor: TrainingMonitor) -> TrainingResult:
        """Trains with `settings_of(request)`, then searches `request.predict`."""

    @abstractmethod
    def open_finder(self, weights: Path, settings: Settings, monitor: Monitor) -> Finder:
        """Takes the `weights` and `settings` of a result of `train`."""

    def onnx_of(self, weights: Path, monitor: Monitor) -> bytes:
        """For a detector that `exports_onnx`."""
        raise InputError(f"Runs of the {self.name} detector can't be downloaded as ONNX.")

    def completed(self, settings: Settings, given: Settings, files: LocalFiles) -> Settings:
        """Adds what follows from the `given` ones, and refuses settings that don't go together."""
        return settings

    def device(self) -> str:
        """What training would use on this computer: "cpu", or the name of a GPU."""
        return "cpu"

    def estimate_seconds(self, settings: Settings) -> float | None:
        """One run on two idle cores."""
        return None

    def is_short(self, settings: Settings) -> bool:
        """Whether a run is over so soon that it need not wait in the training queue."""
        return False

    def needs_bead_crop(self, settings: Settings) -> bool:
        return False

    def preset_named(self, name: str) -> Preset:
        if name not in self.presets:
            raise InputError(f"There is no preset {name!r}. Choose from {', '.join(self.presets)}.")
        return self.presets[name]

    def checked(self, overrides: Mapping[str, object]) -> dict[str, Any]:
        """Each value by itself, in its setting's type."""
        known = {setting.key: setting for setting in self.settings}
        for unknown in overrides.keys() - known.keys():
            advice = f"Choose from {', '.join(known)}." if known else "It has none."
            raise InputError(f"The {self.name} detector has no setting {unknown!r:.60}. {advice}")
        return {key: known[key].checked(value) for key, value in overrides.items()}

    def resolve(
        self, preset: str, overrides: Mapping[str, object], files: LocalFiles | None = None
    ) -> dict[str, Any]:
        """All the settings of a preset, with some of them overridden. Bad ones are refused."""
        usual, given = self.preset_named(preset).settings, self.checked(overrides)
        return dict(self.completed({**usual, **given}, given, files or LocalFiles()))

    def settings_of(self, request: TrainingRequest) -> Settings:
        return {**self.preset_named(request.preset).settings, **request.settings}
