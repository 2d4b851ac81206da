from tests.support.scores import typical_finds_both
from weldweb.audit.models import Event

FLAG = {"not_for_training": True}


def test_labellers_flag_films_and_the_log_says_who(client_as, project, film):
    labeller, films = client_as("labeller"), f"/api/projects/{project.pk}/films"

    def counts():
        return [labeller.get(films, {"not_for_training": v}).json()["count"] for v in (True, False)]

    refused = [client_as(role).patch(f"/api/films/{film.pk}", FLAG) for role in ("viewer", None)]
    assert ([each.status_code for each in refused], counts()) == ([403, 404], [0, 1])
    assert labeller.patch(f"/api/films/{film.pk}", FLAG).json()["not_for_training"] is True
    assert (counts(), labeller.get(films).json()["count"]) == ([1, 0], 1)
    assert labeller.patch(f"/api/films/{film.pk}", {"weld": "7"}).json()["not_for_training"]
    labeller.post(films, {"ids": [film.pk], "not_for_training": False})
    assert counts() == [0, 1]
    logged = Event.objects.filter(action__in=["Changed a film", "Changed films"])
    assert sum("not for training" in str(event.details) for event in logged) == 2


def test_scores_without_a_flagged_test_film_say_so_wherever_they_are_shown(
    owner, project, scored_study
):
    before = scored_study(typical_finds_both, recipes=["raw"])
    owner.patch(f"/api/films/{project.films.get(name='5.png').pk}", FLAG)
    after = scored_study(typical_finds_both, recipes=["raw"])

    old, new = (
        owner.get(f"/api/snapshots/{each['snapshot']}/leaderboard").json()["snapshot"]
        for each in (before, after)
    )
    assert (old["flagged_since"], old["splits"]["test"]["films"]) == (1, 3)
    assert (new["flagged_since"], new["splits"]["test"]["films"]) == (0, 2)
    assert new["left_out"] == {"train": 0, "val": 0, "test": 1, "none": 0}
    report = f"/api/studies/{after['id']}/report"
    assert "are left out: 1 from test." in owner.get(f"{report}.html").content.decode()
    header, *lines = owner.get(f"{report}.csv").content.decode().splitlines()
    assert header.endswith(",films_left_out")
    assert {line[-1] for line in lines if ",test," in line} == {"1"}
