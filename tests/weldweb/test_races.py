"""On PostgreSQL, a check sees nothing of a writer that has yet to commit, unless it locks."""

import json
from functools import partial

import pytest

from annotations.films import gallery
from annotations.models import Membership, Project
from annotations.projects import classes, invitations, managing
from annotations.splits.snapshots import take_snapshot
from pipeline.errors import InputError
from pipeline.preprocess import RECIPES
from tests.support.films import noise_png, source, three_welds
from tests.support.installation import PASSWORD
from tests.support.races import overlap
from tests.support.site import box, import_files, save
from weldweb.accounts import users
from weldweb.accounts.models import User
from weldweb.experiments.outside import add_outside_model
from weldweb.experiments.recipes import save_recipe

pytestmark = pytest.mark.django_db(transaction=True)


def refusal(first, second):
    error = overlap(first, second)
    assert isinstance(error, InputError), error
    return str(error)


def with_each(action, *values):
    return [partial(action, value) for value in values]


def test_there_is_one_first_account_and_always_an_administrator(home):
    token = users.first_account_token()
    firsts = with_each(lambda name: users.create_first_account(token, name, PASSWORD), "a", "b")
    assert "exists already" in refusal(*firsts)
    users.create_user("b", PASSWORD, is_admin=True)
    demotions = with_each(partial(users.update_user, is_admin=False), *User.objects.all())
    assert "at least one active administrator" in refusal(*demotions)


def test_a_new_password_does_not_reopen_an_account_that_was_just_closed(home):
    user, same = users.create_user("ann", PASSWORD), User.objects.get()
    close = partial(users.update_user, user, is_active=False)
    assert overlap(close, partial(users.update_user, same, password="another long one")) is None
    assert not User.objects.get().is_active


def test_names_stay_unique_in_any_letter_case(project):
    for add in (
        partial(users.create_user, password=PASSWORD),
        managing.create_project,
        lambda name: classes.add_class(project, name=name),
    ):
        assert "There is already" in refusal(*with_each(add, "Émile", "éMILE"))
    assert "is taken" in refusal(*[partial(save_recipe, project, "ours", RECIPES["raw"])] * 2)
    assert Project.objects.count() == 2


def test_two_commands_that_make_one_project_share_it(home):
    assert overlap(*with_each(managing.find_or_create_project, "Hull 8", "hull 8")) is None
    assert Project.objects.get().name == "Hull 8"


def test_an_invitation_lets_one_person_in_and_a_project_keeps_an_owner(project):
    ann, bob, eve = (users.create_user(name, PASSWORD) for name in ("ann", "bob", "eve"))
    managing.add_member(project, "ann", "owner")
    accept = partial(invitations.accept, invitations.invite(project, "owner", ann.pk)[0])
    assert "just been used" in refusal(*with_each(accept, bob.pk, eve.pk))
    leaving = with_each(partial(managing.set_role, role=None), *Membership.objects.all())
    assert "needs an owner" in refusal(*leaving)


def test_classes_stay_numbered_in_line_and_one_is_left(project):
    assert overlap(*with_each(lambda name: classes.add_class(project, name=name), "c", "d")) is None
    assert list(project.classes.values_list("index", flat=True)) == [0, 1, 2, 3]
    deletions = with_each(classes.delete_class, *project.classes.all())
    assert overlap(*deletions[:2]) is None
    assert list(project.classes.values_list("name", "index")) == [("c", 0), ("d", 1)]
    assert "at least one class" in refusal(*deletions[2:])


def test_a_class_is_either_used_or_deleted(project, film):
    black, white = project.classes.all()
    use_black, use_white = (partial(save, film, [box(film, class_index=i)]) for i in (0, 1))
    assert "Labels have used" in refusal(use_black, partial(classes.delete_class, black))
    assert "has a class that" in refusal(partial(classes.delete_class, white), use_white)


def test_two_imports_of_one_film_store_it_once(project):
    results = []

    def import_as(name):
        results.extend(import_files(project, {name: noise_png(0)}))

    assert overlap(*with_each(import_as, "a.png", "b.png")) is None
    assert [outcome for outcome, *_ in results] == ["stored", "duplicate"]
    assert project.films.get().name == "a.png"


def test_films_given_one_weld_id_at_once_are_one_group(project):
    import_files(project, {"a.png": noise_png(0), "b.png": noise_png(1)})
    changes = [
        partial(gallery.change_films, project, [film.pk], None, weld=weld)
        for film, weld in zip(project.films.all(), ["W1", "w1"], strict=True)
    ]
    assert overlap(*changes) is None
    assert len({film.group for film in project.films.all()}) == 1


def test_a_snapshot_and_an_outside_model_are_added_once(project):
    import_files(project, three_welds())
    assert overlap(*[partial(take_snapshot, project)] * 2) is None
    snapshot = project.snapshots.get()
    found = [
        {"image_id": id, "category_id": 1, "bbox": [5, 5, 9, 9], "score": 1} for id in (1, 2, 3)
    ]
    file = source("found.json", json.dumps(found))
    add = partial(add_outside_model, snapshot, "theirs", file, None)
    assert "already" in refusal(add, add)
