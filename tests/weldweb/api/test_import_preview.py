"""What waits at an import's preview, who may confirm it, and discarding it."""

from datetime import timedelta

from django.utils import timezone

from tests.support.films import noise_png
from tests.support.site import import_files
from tests.support.uploads import act, upload

STARTING = ["black defect", "white defect"]
PORE = {"classes.txt": "pore\nslag", "a.png": noise_png(0), "a.txt": "0 .5 .5 .2 .2"}


def class_names(project):
    return list(project.classes.values_list("name", flat=True))


def test_a_list_of_classes_is_previewed(owner, project):
    url = upload(owner, project, {"classes.txt": "pore\nslag"}, review=True)
    preview = owner.get(url).json()
    assert (preview["stage"], class_names(project)) == ("review", STARTING)
    assert preview["found"]["added_classes"] == ["pore", "slag"]
    assert preview["found"]["removed_classes"] == STARTING
    act(owner, url, "start")
    assert class_names(project) == ["pore", "slag"]


def test_a_labellers_list_of_classes_changes_none(client_as, project):
    labeller = client_as("labeller")
    done = labeller.get(upload(labeller, project, {"classes.txt": "pore\nslag"})).json()
    assert (class_names(project), done["found"]["withheld_classes"]) == (STARTING, ["pore", "slag"])


def test_a_labeller_maps_new_classes_onto_the_projects(client_as, project):
    labeller = client_as("labeller")
    url = upload(labeller, project, PORE, review=True)
    refused = act(labeller, url, "start")
    assert "Only an owner can add classes, and the project lacks pore." in refused["job"]["error"]
    assert (refused["stage"], project.films.count()) == ("review", 0)
    done = act(labeller, url, "start", {"class_map": {"pore": "black defect"}})
    assert (done["counts"]["labelled"], class_names(project)) == (1, STARTING)


def test_an_owner_can_confirm_a_labellers_preview(client_as, owner, project):
    url = upload(client_as("labeller"), project, PORE, review=True)
    assert act(owner, url, "start")["counts"]["labelled"] == 1
    assert class_names(project) == ["pore", "slag"]


def test_a_preview_counts_the_labels_that_another_mapping_would_clash_with(owner, project):
    import_files(project, PORE)
    counts = owner.get(upload(owner, project, PORE, review=True)).json()["counts"]
    assert (counts["clashes"], counts["unchanged"]) == (0, 1)


def test_a_preview_can_be_discarded_but_a_report_is_kept(owner, project, home):
    url = upload(owner, project, PORE, review=True)
    assert owner.delete(url).status_code == 204
    assert (owner.get(url).status_code, project.films.count()) == (404, 0)
    assert list((home / "files" / "uploads").iterdir()) == []
    assert owner.delete(upload(owner, project, PORE)).status_code == 400


def test_a_preview_goes_with_its_files_after_two_days(owner, project):
    kept, stale = (upload(owner, project, PORE, review=review) for review in (False, True))
    project.imports.update(created_at=timezone.now() - timedelta(days=3))
    owner.post(f"/api/projects/{project.pk}/imports", {})
    assert [owner.get(url).status_code for url in (kept, stale)] == [200, 404]
