import pytest

from weldweb.client import ApiError, Client, NotFoundError

pytestmark = pytest.mark.slow


def test_projects_are_made_listed_and_found(client):
    made = client.create_project("Rümpfe 7", "Butt welds")
    assert client.username == "admin"
    assert made.id in [each.id for each in client.projects()]
    assert client.project(made.id).data["description"] == "Butt welds"
    assert client.project("RÜMPFE 7").id == made.id
    assert client.create_project("rümpfe 7", exist_ok=True).id == made.id
    assert made.leaderboard() == []


def test_errors_carry_the_servers_sentence(server, client, project):
    with pytest.raises(ApiError, match=r"^There is already a project called") as caught:
        client.create_project(project.name)
    assert caught.value.status == 400
    with pytest.raises(ApiError, match="There is no such field") as caught:
        project.films(colour="red")
    assert list(caught.value.body["fields"]) == ["colour"]
    with pytest.raises(ApiError, match=r"^The token is unknown or has been revoked\.$"):
        Client(server.url, token="ww_wrong")
    for missing in (10**6, "No such project"):
        with pytest.raises(NotFoundError):
            client.project(missing)


def test_a_film_gives_its_details_and_its_picture(project, film):
    film.update(weld="W1", mm_per_px=0.05)
    assert [(each.weld, each.mm_per_px) for each in project.films(weld="w1")] == [("W1", 0.05)]
    assert project.films(is_read=True) == []
    picture = film.picture()
    assert (picture.shape, picture.dtype) == ((100, 200, 3), "uint8")
    assert (film.picture("typical") != picture).any()
    with pytest.raises(NotFoundError, match=r"no film called 'a'"):
        project.film("a")
