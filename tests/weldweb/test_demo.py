from annotations.models import Project
from annotations.splits.snapshots import take_snapshot
from tests.support.site import run_jobs
from weldweb.transfers import demo


def test_the_demo_is_made_once_is_marked_simulated_and_can_be_trained_on(home, monkeypatch):
    monkeypatch.setattr(demo, "LABELLED_FILMS", 5)
    monkeypatch.setattr(demo, "UNREAD_FILMS", 1)
    for _ in range(2):
        demo.ensure_demo_project()
        run_jobs()
    project = Project.objects.get(simulated=True)
    assert list(project.films.values_list("simulated", "is_read")) == [(True, True)] * 5 + [
        (True, False)
    ]
    assert all(take_snapshot(project).splits["test"]["labels"])
