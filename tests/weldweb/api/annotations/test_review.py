import pytest

from tests.support.site import box


@pytest.fixture
def labeller(client_as):
    return client_as("labeller")


@pytest.fixture
def act(film):
    """Saves boxes or gives a review, on the film as it is now."""

    def act(client, what, **more):
        url = f"/api/films/{film.pk}"
        now = client.get(url).json()
        if isinstance(what, str):
            return client.post(
                f"{url}/review", {"verdict": what, "revision": now["revision"]} | more
            )
        body = {"base_revision": now["revision"], "is_read": now["is_read"], "boxes": what}
        return client.put(f"{url}/labels", body)

    return act


def queue_of(client, film):
    page = client.get(f"/api/projects/{film.project_id}/films?queue=true").json()
    return [each["state"] for each in page["results"]]


def test_a_film_is_submitted_sent_back_and_approved(owner, labeller, film, act):
    act(labeller, [box(film)])
    assert act(labeller, "submitted").json()["is_read"]
    assert act(labeller, "approved").status_code == 403
    assert (queue_of(owner, film), queue_of(labeller, film)) == (["submitted"], [])

    assert act(owner, "sent_back").status_code == 400
    owner.post(f"/api/films/{film.pk}/comments", {"text": "A pore here", "x": 50, "y": 60})
    assert not act(owner, "sent_back").json()["is_read"]
    act(labeller, [box(film), box(film, "b", x=40)])
    assert (queue_of(owner, film), queue_of(labeller, film)) == ([], ["sent_back"])

    act(labeller, "submitted")
    assert act(owner, "approved").json()["state"] == "approved"


def test_editing_an_approved_film_withdraws_the_approval(owner, labeller, film, act):
    act(owner, "approved")
    act(labeller, [box(film)])
    newest = owner.get(f"/api/films/{film.pk}/review").json()["results"][0]
    assert (newest["kind"], newest["author"]) == ("withdrawn", "labeller")
    assert queue_of(owner, film) == ["withdrawn"]


def test_labels_that_the_reviewer_has_not_seen_cannot_be_approved(owner, labeller, film, act):
    act(labeller, [box(film)])
    assert act(owner, "approved", revision=0).status_code == 409


def test_history_says_who_changed_what_and_restores(owner, labeller, film, act):
    url = f"/api/films/{film.pk}/revisions"
    act(labeller, [box(film, "a"), box(film, "b")])
    act(owner, [box(film, "a", x=70), box(film, "c")])
    assert [
        (each["author"], each["added"], each["removed"], each["changed"])
        for each in owner.get(url).json()["results"]
    ] == [("owner", 1, 1, 1), ("labeller", 2, 0, 0)]
    assert labeller.post(f"{url}/1/restore", {"revision": 1}).status_code == 409
    restored = labeller.post(f"{url}/1/restore", {"revision": 2}).json()
    assert (restored["number"], restored["boxes"]) == (3, owner.get(f"{url}/1").json()["boxes"])


def mark(client, film, is_read):
    url = f"/api/films/{film.pk}/labels"
    now = client.get(url).json()
    body = {"base_revision": now["number"], "is_read": is_read, "boxes": now["boxes"]}
    return client.put(url, body).json()["film"]["state"]


@pytest.mark.parametrize("state", ["submitted", "sent_back", "withdrawn"])
def test_marking_a_film_and_marking_it_back_leaves_it_in_review(owner, film, act, state):
    act(owner, "approved" if state == "withdrawn" else state, comment="Look")
    act(owner, [box(film)])
    is_read = state != "sent_back"
    assert mark(owner, film, not is_read) == ("unread" if is_read else "read")
    assert mark(owner, film, is_read) == state


def test_a_submission_is_taken_back_by_its_author_until_it_is_answered(owner, labeller, film, act):
    url = f"/api/films/{film.pk}/review"
    act(labeller, "submitted")
    assert owner.delete(url).status_code == 400
    assert labeller.delete(url).json()["state"] == "read"
    assert (labeller.delete(url).status_code, queue_of(owner, film)) == (400, [])
    act(labeller, "submitted")
    act(owner, "approved")
    assert labeller.delete(url).status_code == 400


def test_a_late_submission_leaves_the_approval_standing(owner, labeller, film, act):
    act(owner, "approved")
    assert act(labeller, "submitted").status_code == 409
    assert labeller.get(f"/api/films/{film.pk}").json()["state"] == "approved"
    act(labeller, [box(film)])
    assert act(labeller, "submitted").json()["state"] == "submitted"
