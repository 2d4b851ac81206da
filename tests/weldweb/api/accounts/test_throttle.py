from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from django.db.models import F
from rest_framework.test import APIClient

from tests.support.installation import PASSWORD
from tests.support.races import on_own_connection
from weldweb.accounts import throttle
from weldweb.accounts.models import PasswordAttempt
from weldweb.accounts.users import update_user


def sign_in(password=PASSWORD, address="192.0.2.1", username="owner", client=None):
    body = {"username": username, "password": password}
    return (client or APIClient()).post("/api/session", body, format="json", REMOTE_ADDR=address)


def guess(times, **options):
    assert {sign_in("wrong", **options).status_code for _ in range(times)} == {400}


def test_ten_guesses_lock_a_name_for_that_address_alone_and_for_five_minutes(owner):
    guess(10, username="OWNER")
    refused = sign_in()
    assert (refused.status_code, refused.json()["detail"][-11:]) == (429, "Wait 5 min.")
    assert 240 < int(refused["Retry-After"]) <= 300
    assert sign_in(address="192.0.2.2").status_code == 200
    assert PasswordAttempt.objects.count() == 10
    PasswordAttempt.objects.update(at=F("at") - throttle.WINDOW)
    assert sign_in().status_code == 200
    assert not PasswordAttempt.objects.exists()


def test_many_addresses_cannot_guess_for_ever_nor_lock_out_a_known_browser(owner):
    browser = APIClient()
    sign_in(client=browser)
    browser.delete("/api/session")
    for host in range(5):
        guess(10, address=f"192.0.2.{host}")
    assert sign_in(address="192.0.2.99").status_code == 429
    assert sign_in(client=browser).status_code == 200
    guess(10, client=browser)
    assert sign_in(client=browser).status_code == 429
    update_user(owner.user, password="another long one")
    assert sign_in("another long one").status_code == 200


def test_one_network_cannot_try_every_name(owner):
    for number in range(throttle.MAX_FROM_SOURCE):
        guess(1, username=f"user{number}", address=f"2001:db8::{number}")
    assert sign_in(address="2001:db8::ffff").status_code == 429
    assert sign_in(address="2001:db8:1::1").status_code == 200


@pytest.mark.django_db(transaction=True)
def test_guesses_made_at_once_all_count(owner):
    with ThreadPoolExecutor(16) as executor:
        answers = list(executor.map(on_own_connection, [partial(sign_in, "wrong")] * 16))
    assert sorted(answer.status_code for answer in answers) == [400] * 10 + [429] * 6
