"""Studies that start from a model of the library."""

import pytest

from pipeline.detect.yolo.presets import STARTER_WEIGHTS
from pipeline.errors import InputError
from tests.support.library import (
    add_variant,
    give_starter_weights,
    spots_dataset,
    variant_of_starter,
)
from tests.support.site import import_files, perfect, run_jobs
from weldweb.experiments.models import Run, Study
from weldweb.jobs.models import Job
from weldweb.library.catalogue import Candidate, remove_model, store


@pytest.fixture
def start(owner, project):
    import_files(project, spots_dataset())
    order = {"preset": "smoke", "recipes": ["raw"], "settings": {"steps": 2, "epochs": 1}}
    return lambda **body: owner.post(f"/api/projects/{project.pk}/studies", order | body).json()


def test_a_model_that_came_as_onnx_cant_be_trained_further(start):
    add_variant("Theirs")
    assert "Theirs, which came as ONNX" in start(start_from="theirs")["detail"]


def test_the_starter_and_random_weights_are_named_like_models(start):
    assert start(start_from="Starter")["overrides"] == start()["overrides"]
    assert start(start_from="random")["overrides"]["start_from"] == "random"
    assert not Study.objects.exclude(start_from=None)
    with pytest.raises(InputError, match="stands for random weights"):
        add_variant("Random")


def test_a_comparison_of_recipes_says_that_the_start_favours_one(owner, scored_study):
    study = scored_study(lambda run, entry: perfect(entry), recipes=["raw", "typical"])

    def advice():
        (difference,) = owner.get(f"/api/studies/{study['id']}/differences").json()
        return difference["map50"]["advice"]

    assert "favours" not in advice()
    Study.objects.update(start_from=add_variant("Theirs"))
    assert "Starting from Theirs favours a recipe" in advice()


@pytest.mark.slow
def test_what_a_shared_run_trained_on_is_not_scored(owner, start, tmp_path):
    first = start()
    Job.objects.update(state="succeeded")
    run = give_starter_weights(Run.objects.get(), tmp_path)
    owner.post(f"/api/runs/{run.pk}/sharing", {"name": "Ours"})
    refusal = start(start_from="Ours", folds=2)["detail"]
    assert "held-out film" in refusal and "Ours, from which the study starts," in refusal
    assert Study.objects.count() == 1
    assert start(start_from="Ours")["snapshot"] == first["snapshot"]


@pytest.mark.slow
def test_a_run_starts_from_added_weights_even_once_they_are_removed(owner, project, start):
    candidate = Candidate.of(variant_of_starter(trained_on=None), STARTER_WEIGHTS.read_bytes())
    model = store(candidate, "Theirs", None)
    plan = {"preset": "thorough", "settings": '{"start_from": "theirs"}'}
    plan = owner.get(f"/api/projects/{project.pk}/training-plan", plan).json()
    assert (plan["settings"]["network"], plan["pictures_known"]) == ("weld-small", False)

    study = start(start_from="theirs")
    remove_model(model)
    run_jobs()
    assert Run.objects.get().settings["start"] == "the model Theirs"
    (row,) = owner.get(f"/api/snapshots/{study['snapshot']}/leaderboard").json()["rows"]
    assert row["pictures_known"] is False
    report = owner.get(f"/api/studies/{study['id']}/report.html").getvalue().decode()
    assert "--start-from Theirs --set steps=2" in report
