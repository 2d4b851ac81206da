import pytest

from annotations.films.gallery import change_films
from annotations.projects.managing import update_project
from annotations.splits.blinding import mark_assisted, may_assist
from annotations.splits.snapshots import take_snapshot
from tests.support.films import noise_png
from tests.support.site import box, import_files, perfect, save, score_as_if_trained
from weldweb.experiments.studies import start_study


@pytest.fixture
def films(project):
    """Ten welds of a film each."""
    welds = "".join(f"{n}.png,W{n}\n" for n in range(10))
    files = {f"{n}.png": noise_png(n) for n in range(10)}
    import_files(project, files | {"welds.csv": f"file,weld\n{welds}"})
    return list(project.films.all())


def read_with_help(films):
    """Gives the names of those that got none."""
    for film in films:
        if may_assist(film):
            mark_assisted(film)
        save(film, [box(film)])
    return [film.name for film in films if not film.assisted]


def names_in_test(snapshot):
    return [entry.name for entry in snapshot.films.filter(split="test")]


@pytest.mark.slow
def test_one_weld_in_five_is_read_unaided_and_those_are_the_test_welds(project, films):
    assert read_with_help(films) == ["2.png", "7.png"]
    snapshot = take_snapshot(project)
    assert names_in_test(snapshot) == ["2.png", "7.png"]
    assert [snapshot.splits[split]["films"] for split in ("train", "val")] == [6, 2]


def test_welds_that_were_read_unaided_spare_others_from_being_held_back(project, films):
    for film in films[:2]:
        save(film, [box(film)])
    assert read_with_help(films[2:]) == []
    assert names_in_test(take_snapshot(project)) == ["0.png", "1.png"]


def test_a_helped_film_that_turns_out_to_be_of_a_test_weld_is_left_out(project, films):
    read_with_help(films[:5])
    change_films(project, [films[0].pk, films[5].pk], None, weld="w2")
    assert not may_assist(films[5])
    snapshot = take_snapshot(project)
    assert (names_in_test(snapshot), snapshot.films.count()) == (["2.png"], 4)
    assert "1 here. They are left out." in " ".join(snapshot.warnings)

    update_project(project, blind_test_films=False)
    films[5].project = project
    assert may_assist(films[5])
    snapshot = take_snapshot(project)
    assert names_in_test(snapshot) == ["0.png", "2.png"]
    assert "1 here. They are kept" in " ".join(snapshot.warnings)


def test_cross_validation_scores_only_welds_that_were_read_unaided(project, films):
    read_with_help(films)
    study = start_study(project, preset="smoke", recipes=["raw"], seeds=1, folds=2)
    assert sorted(study.folds) == [["W2"], ["W7"]]
    score_as_if_trained(lambda run, entry: perfect(entry))
    assert study.snapshot.evaluations.get().scores["classes"]["black defect"]["labels"] == 2
