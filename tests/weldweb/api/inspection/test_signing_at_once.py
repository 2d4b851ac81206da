"""A signature that meets another writer, each on a connection of its own."""

from functools import partial

import pytest

from annotations.films.gallery import change_films
from annotations.labels.history import StaleViewError
from tests.support.races import overlap
from weldweb.inspection.verdicts import sign
from weldweb.inspection.welds import inspected_weld

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def welds(reader):
    for name in ("W1", "W2"):
        reader.shoot(name, f"{name}.png")
        reader.read(f"{name}.png")


def signing(reader, name, decision="accepted"):
    weld = inspected_weld(reader.weld(name)["id"])
    body = {"version": weld.version, "decision": decision, "reader": "A"}
    return partial(sign, weld, reader.client.user, **body)


def test_of_two_signers_the_second_is_refused_unless_the_weld_is_another(reader):
    second = signing(reader, "W1")
    assert isinstance(overlap(signing(reader, "W1", "rejected"), second), StaleViewError)
    assert reader.states() == {"W1": "awaiting_repair", "W2": "waiting"}
    assert overlap(signing(reader, "W1"), signing(reader, "W2")) is None
    assert len({each["number"] for each in reader.get("verdicts")["results"]}) == 3


def test_a_film_that_joins_meanwhile_is_never_accepted_unseen(reader):
    def move(weld):
        change_films(reader.project, [reader.film("W2.png").pk], None, weld=weld)

    assert overlap(signing(reader, "W1"), partial(move, "W1")) is None
    assert reader.states()["W1"] == "waiting"
    assert isinstance(overlap(partial(move, "W2"), signing(reader, "W1")), StaleViewError)
    assert reader.project.verdicts.count() == 1
