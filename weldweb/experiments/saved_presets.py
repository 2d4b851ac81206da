"""A project's own presets. Studies copy their settings, so they can be changed and deleted."""

import re
from collections.abc import Mapping

from django.db import transaction

from annotations.storage.transaction_locks import lock_project
from pipeline.detect import detectors
from pipeline.errors import InputError
from weldweb.experiments.models import SavedPreset, StudyKind
from weldweb.experiments.plans import plan_training, saved_preset_named

NAME = re.compile(r"\w[\w.+-]{0,39}")
MOST_PRESETS = 100


def save_preset(
    saved: SavedPreset,
    *,
    name: str | None = None,
    description: str | None = None,
    detector: str | None = None,
    preset: str | None = None,
    settings: Mapping[str, object] | None = None,
) -> SavedPreset:
    """Stores a new preset, or what is given of an old one. `settings` replaces all its own."""
    project, changes = saved.project, {"name": name, "description": description}
    fields: dict[str, object] = {key: each for key, each in changes.items() if each is not None}
    if not saved.pk or (detector, preset, settings) != (None, None, None):
        base = saved_preset_named(project, preset)
        given = {
            **(base.overrides if base else {}),
            **(saved.overrides if settings is None else settings),
        }
        plan = plan_training(
            project, detector or saved.detector or None, preset or saved.preset, given
        )
        # What only follows from another setting is left out, so that it goes on following.
        overrides = {key: value for key, value in plan.overrides.items() if key in given}
        fields |= {"detector": plan.detector, "preset": plan.preset}
        fields |= {"settings": plan.settings, "overrides": overrides}
    with transaction.atomic():
        lock_project(project)
        if name is not None and name != saved.name:
            _check_name(saved, name)
        if not saved.pk:
            if project.presets.count() >= MOST_PRESETS:
                raise InputError(f"A project keeps up to {MOST_PRESETS} presets. Delete one first.")
            return project.presets.create(**fields)
        if fields and not project.presets.filter(pk=saved.pk).update(**fields):
            raise InputError("Someone has deleted this preset meanwhile.")
        return project.presets.get(pk=saved.pk)


def _check_name(saved: SavedPreset, name: str) -> None:
    if not NAME.fullmatch(name):
        raise InputError(
            "A preset's name has up to 40 letters, digits, dots, pluses, hyphens and underscores, "
            "and starts with a letter or a digit."
        )
    built_in = [each for detector in detectors().values() for each in detector.presets]
    others = saved.project.presets.exclude(pk=saved.pk).values_list("name", flat=True)
    if name.casefold() in map(str.casefold, [*built_in, StudyKind.OUTSIDE, *others]):
        raise InputError(f"The name {name!r} is taken.")
