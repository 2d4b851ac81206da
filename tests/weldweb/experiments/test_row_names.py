from itertools import count

import pytest

from annotations.models import Snapshot
from pipeline.detect import detector_named
from weldweb.experiments.models import Run, Study
from weldweb.experiments.row_names import name_rows
from weldweb.library.models import LibraryModel

CLASSES = [{"id": id, "name": str(id), "polarity": "black"} for id in (1, 2)]
FINE = Snapshot(pk=1, number=1, classes=CLASSES)
MERGED = Snapshot(pk=2, number=2, classes=[CLASSES[0] | {"members": CLASSES}])
IDS = count(1)


def run(recipe="raw", detector="yolo", preset="quick", set=None, of_run=None, **of_study):
    settings = detector_named(detector).resolve(preset, set or {})
    study = Study(
        pk=next(IDS),
        **{"snapshot": MERGED, "settings": settings, "overrides": set or {}} | of_study,
        detector=detector,
        preset=preset,
    )
    return Run(study=study, recipe=recipe, **{"recipe_parameters": {}} | (of_run or {}))


def outside(name, kind="outside", **more):
    return run("", kind=kind, model_name=name, **more)


def plugin(**parameters):
    return run("unsharp", of_run={"recipe_parameters": parameters})


def names(*runs):
    return list(name_rows(MERGED, {f"key{n}": each for n, each in enumerate(runs)}).values())


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        ([run(set={"steps": 50}), run("typical", set={"steps": 50})], ["raw", "typical"]),
        ([run(), run(preset="demo")], ["raw · quick", "raw · demo"]),
        ([run(), run("typical", "classic")], ["raw · yolo", "typical · classic"]),
        (
            [run(), run(set={"steps": 4000}), run("typical")],
            ["raw · steps 2000", "raw · steps 4000", "typical · steps 2000"],
        ),
        (
            [run(set={"mirror": False}), run(preset="demo")],
            ["raw · quick · mirror off", "raw · demo"],
        ),
        ([run(), run(set={"steps": 9}, saved_preset="short")], ["raw · quick", "raw · short"]),
        (
            [run(), run(set={"steps": 9}, saved_preset="long", changes_to_saved={"steps": 9})],
            ["raw · quick", "raw · long · steps 9"],
        ),
        (
            [
                run(set={"zoom": 2}),
                run(set={"zoom": 2, "steps": 50}),
                run(set={"zoom": 2, "batch": 2, "network": "yolo11n", "start_from": "random"}),
            ],
            ["raw", "raw · steps 50", "raw · network yolo11n.yaml · start from random · batch 2"],
        ),
        ([run(), run(bead_crop=True)], ["raw", "raw · bead crop"]),
        # A study from before there were settings saw no simulated scene.
        ([run(), run(settings={})], ["raw · replay 0.35", "raw"]),
        ([run(), run(folds=[[], []])], ["raw", "raw · 2 folds"]),
        (
            [run(), run(start_from=LibraryModel(name="yard", listed_as="yard"))],
            ["raw · start from starter", "raw · start from yard"],
        ),
        (
            [run(), run(snapshot=FINE)],
            ["raw", "raw · trained on snapshot 1 · merged afterwards"],
        ),
        (
            [plugin(version="kit 1.0", amount=2.0), plugin(version="kit 1.1", amount=2.0), run()],
            ["unsharp · kit 1.0", "unsharp · kit 1.1", "raw"],
        ),
        ([run(), outside("theirs")], ["raw", "theirs"]),
        (
            [run(), outside("raw"), outside("raw", "library")],
            ["raw", "raw · outside model", "raw · library model"],
        ),
        (
            [run(of_run={"versions": {"torch": v, "weldweb": "1"}}) for v in "12"]
            + [run("typical", of_run={"versions": {"torch": "3"}})],
            ["raw · torch 1", "raw · torch 2", "typical"],
        ),
    ],
)
def test_a_name_says_what_differs(runs, expected):
    assert names(*runs) == expected


def test_no_two_rows_have_one_name_whatever_a_model_is_called():
    first, second = outside("m", "library"), outside("m", "library")
    taken = f"m · study {first.study_id}"
    assert names(first, second)[0] == taken
    found = names(first, second, outside(taken), outside(f"{taken} · key0"), first)
    assert len(set(found)) == 5
