"""Names a leaderboard's rows by what differs between them. Whatever shows rows uses these."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from typing import NamedTuple

from annotations.models import Snapshot
from annotations.splits.merging_classes import indexes_between
from weldweb.experiments.library_scoring import mapping_by_name
from weldweb.experiments.models import Run

SEPARATOR = " · "
MOST_SETTINGS_IN_FULL = 2

Words = Mapping[str, str]
"""For each thing that may differ, how a name would say it. Empty for what goes without saying."""


class Aspect(NamedTuple):
    words: Callable[[Run], Words]
    among: Callable[[Run], Hashable] = lambda run: None
    """Only runs that are alike in this are compared: steps mean nothing beside another detector."""


def _in_words(values: Mapping[str, object]) -> Words:
    def shown(value: object) -> str:
        if isinstance(value, bool):
            return "on" if value else "off"
        return f"{value:.12g}" if isinstance(value, float) else str(value)

    return {key: f"{key.replace('_', ' ')} {shown(value)}" for key, value in values.items()}


def _recipe(run: Run) -> Words:
    values = dict(sorted(run.recipe_parameters.items()))
    return {"version": values.pop("version", ""), **_in_words(values)}


def _settings(run: Run) -> Words:
    study = run.study
    start = {"start_from": study.start_from.title} if study.start_from else {}
    return _in_words({**study.shown_settings, **start})


ASPECTS = [
    Aspect(_recipe, among=lambda run: run.recipe),
    Aspect(lambda run: {"detector": run.study.detector}),
    Aspect(lambda run: {"preset": run.study.preset_name}, among=lambda run: run.study.detector),
]


def _circumstances(snapshot: Snapshot) -> Aspect:
    def words(run: Run) -> Words:
        study, own = run.study, run.study.snapshot
        targets = indexes_between(own, snapshot).values() if snapshot.merged_classes else []
        return {
            "bead crop": "bead crop" * study.bead_crop,
            "folds": f"{len(study.folds)} folds" * bool(study.folds),
            "snapshot": f"trained on snapshot {own.number}" * (own.pk != snapshot.pk),
            "then merged": "merged afterwards" * (len(set(targets)) < len(targets)),
        }

    return Aspect(words)


def _differences(runs: Mapping[str, Run], aspect: Aspect) -> dict[str, list[str]]:
    words = {key: aspect.words(run) for key, run in runs.items()}
    groups: dict[Hashable, list[str]] = defaultdict(list)
    for key, run in runs.items():
        groups[aspect.among(run)].append(key)
    found: dict[str, list[str]] = {}
    for keys in groups.values():
        things = dict.fromkeys(thing for key in keys for thing in words[key])
        differing = [t for t in things if len({words[key].get(t, "") for key in keys}) > 1]
        found |= {key: [words[key][t] for t in differing if words[key].get(t)] for key in keys}
    return found


def _differing_settings(runs: Mapping[str, Run]) -> dict[str, list[str]]:
    """Where many differ, a row gives only its overrides, or each trial would lengthen all names."""
    aspect = Aspect(_settings, among=lambda run: (run.study.detector, run.study.preset_name))
    found = _differences(runs, aspect)
    for key, run in runs.items():
        if len(found[key]) > MOST_SETTINGS_IN_FULL:
            own = [words for thing, words in _settings(run).items() if thing in run.study.overrides]
            found[key] = [words for words in found[key] if words in own]
    return found


def _changes_to_presets(runs: Mapping[str, Run]) -> dict[str, list[str]]:
    """Beside other presets, a preset's name alone would pass for that preset unchanged."""
    if len({(run.study.detector, run.study.preset_name) for run in runs.values()}) < 2:
        return {}
    return {
        key: [words for thing, words in _settings(run).items() if thing in run.study.changes]
        for key, run in runs.items()
    }


def _kind(run: Run) -> Words:
    return {"kind": f"{run.study.kind} model" * run.study.is_outside}


def _model_file(run: Run) -> Words:
    model = run.study.library_model
    return {"file": f"file {model.sha256[:8]}" if model else ""}


def _mapping(run: Run) -> Words:
    return {
        f"{index:04}": f"{theirs} as {ours}" if ours else f"without {theirs}"
        for index, (theirs, ours) in enumerate(mapping_by_name(run.study))
    }


# These say little, so they are given only where nothing else tells two rows apart.
LAST_RESORTS = [
    Aspect(_kind),
    Aspect(_model_file),
    Aspect(_mapping),
    Aspect(lambda run: _in_words(dict(sorted(run.versions.items())))),
    Aspect(lambda run: {"study": f"study {run.study_id}"}),
]


def _namesakes(names: Mapping[str, str]) -> list[list[str]]:
    keys_by_name = defaultdict(list)
    for key, name in names.items():
        keys_by_name[name].append(key)
    return [keys for keys in keys_by_name.values() if len(keys) > 1]


def name_rows(snapshot: Snapshot, runs: Mapping[str, Run]) -> dict[str, str]:
    """Takes a run of each row, by the row's key. No two rows get the same name.

    A name is the recipe's or the model's, and then whatever is not the same in all the rows.
    """
    trained = {key: run for key, run in runs.items() if not run.study.is_outside}
    found = [_differences(trained, aspect) for aspect in ASPECTS]
    found += [_differing_settings(trained), _changes_to_presets(trained)]
    found += [_differences(trained, _circumstances(snapshot))]
    names = {}
    for key, run in runs.items():
        words = dict.fromkeys(each for differences in found for each in differences.get(key, []))
        names[key] = SEPARATOR.join([run.name, *words])
    for aspect in LAST_RESORTS:
        for keys in _namesakes(names):
            for key, more in _differences({key: runs[key] for key in keys}, aspect).items():
                names[key] = SEPARATOR.join([names[key], *more])
    while alike := _namesakes(names):
        names |= {key: names[key] + SEPARATOR + key for keys in alike for key in keys}
    return names
