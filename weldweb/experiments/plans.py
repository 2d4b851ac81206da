"""Turns a preset's name and some overrides into all that a study needs to know of its training."""

from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass

from annotations.models import Project
from pipeline.detect import DEFAULT_DETECTOR, LocalFiles, Settings, detector_named
from pipeline.detect.settings import RANDOM, START_FROM, STARTER
from pipeline.errors import InputError
from pipeline.text import is_one_line
from weldweb.experiments.models import SavedPreset, Study
from weldweb.library.catalogue import find_model
from weldweb.library.files import local_weights
from weldweb.library.models import LibraryModel, Source


@dataclass(frozen=True)
class Plan:
    """The fields of `Study` that say how it trains."""

    detector: str
    preset: str
    saved_preset: str
    settings: Settings
    overrides: Settings
    changes_to_saved: Settings
    start_from: LibraryModel | None

    @classmethod
    def of(cls, study: Study) -> "Plan":
        return cls(
            study.detector,
            study.preset,
            study.saved_preset,
            study.full_settings,
            study.overrides,
            study.changes_to_saved,
            study.start_from,
        )

    @property
    def always_crops(self) -> bool:
        return detector_named(self.detector).needs_bead_crop(self.settings)


def plan_training(
    project: Project,
    detector: str | None = None,
    preset: str | None = None,
    settings: Mapping[str, object] | None = None,
    start_from: str | None = None,
    *,
    may_read_paths: bool = False,
) -> Plan:
    """Call it outside a transaction: trying a user's yaml or weights takes seconds."""
    saved = saved_preset_named(project, preset)
    if saved and detector not in (None, saved.detector):
        raise InputError(f"The preset {saved.name} is for the {saved.detector} detector.")
    trainer = detector_named(saved.detector if saved else detector or DEFAULT_DETECTOR)
    base = saved.preset if saved else preset or trainer.default_preset
    if base not in trainer.presets:
        own = project.presets.filter(detector=trainer.name).values_list("name", flat=True)
        names = ", ".join([*trainer.presets, *own])
        raise InputError(f"There is no preset {base!r}. Choose from {names}.")
    given = dict(settings or {})
    if start_from is not None and given.setdefault(START_FROM, start_from) != start_from:
        raise InputError(f"{START_FROM} is set twice, to different values.")
    given = trainer.checked({**(saved.overrides if saved else {}), **given})
    model = _model_to_start_from(str(given.get(START_FROM, RANDOM)))
    if model:
        given[START_FROM] = model.name
        model = None if model.source == Source.STARTER else model
    with local_weights(model) if model else nullcontext() as weights:
        resolved = trainer.resolve(base, given, LocalFiles(weights, may_read_paths))
    usual = trainer.presets[base].settings

    def differing_from(others: Settings) -> Settings:
        return {key: resolved[key] for key in usual if resolved[key] != others[key]}

    name, changes = (saved.name, differing_from(saved.full_settings)) if saved else ("", {})
    return Plan(trainer.name, base, name, resolved, differing_from(usual), changes, model)


def saved_preset_named(project: Project, name: str | None) -> SavedPreset | None:
    """It comes before a built-in one, so that a new release changes no name's meaning."""
    return project.presets.filter(name=name).first() if name and is_one_line(name) else None


def _model_to_start_from(name: str) -> LibraryModel | None:
    return None if name in (RANDOM, STARTER) else find_model(name)
