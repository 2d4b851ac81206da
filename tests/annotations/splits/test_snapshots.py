from collections import Counter

import pytest

from annotations.films.editing import set_film_binned, set_polarity
from annotations.splits.snapshots import take_snapshot
from pipeline.errors import InputError
from tests.support.films import noise_png
from tests.support.site import import_files, save


def add_films(project, rows):
    """Each row is a film's number, weld and split."""
    files = {"classes.txt": "pore", "welds.csv": "file,weld,split\n"}
    for number, weld, split in rows:
        files |= {f"{number}.png": noise_png(number), f"{number}.txt": "0 .5 .5 .1 .1"}
        files["welds.csv"] += f"{number}.png,{weld},{split}\n"
    import_files(project, files)


def splits(snapshot):
    return dict(snapshot.films.values_list("name", "split"))


def test_welds_are_assigned_whole_and_keep_their_split_as_the_project_grows(project):
    add_films(project, [(number, f"W{number // 2}", "") for number in range(10)])
    first = take_snapshot(project)
    assert Counter(splits(first).values()) == {"train": 6, "val": 2, "test": 2}
    add_films(project, [(number, f"w{number - 10}", "") for number in range(10, 20)])
    second = take_snapshot(project)
    assert splits(first).items() <= splits(second).items()
    assert len({(entry.weld.lower(), entry.split) for entry in second.films.all()}) == 10


def test_an_imported_split_is_kept(project):
    add_films(project, [(0, "A", "test"), (1, "B", "test"), (2, "C", "train"), (3, "D", "val")])
    snapshot = take_snapshot(project)
    assert list(splits(snapshot).values()) == ["test", "test", "train", "val"]
    assert snapshot.splits["test"] == {"films": 2, "welds": 2, "labels": [2], "class_welds": [2]}
    assert snapshot.warnings == []


def test_a_weld_never_spans_two_splits(project):
    add_films(project, [(0, "A", "train"), (1, "A", "test"), (2, "B", "train"), (3, "C", "val")])
    snapshot = take_snapshot(project)
    assert splits(snapshot)["0.png"] == splits(snapshot)["1.png"]
    assert "flatters" in snapshot.warnings[0]


def test_a_snapshot_is_reused_until_something_changes_and_then_stays_as_it_was(project):
    add_films(project, [(number, number, "") for number in range(5)])
    first = take_snapshot(project)
    assert take_snapshot(project) == first
    film = project.films.first()
    save(film, [])
    set_polarity(film, "inverted", None, None)
    assert take_snapshot(project).number == 2
    entry = first.films.get(film=film)
    assert (len(entry.revision.boxes), entry.polarity) == (1, "film")


def test_unread_and_binned_films_stay_out_but_clean_ones_go_in(project):
    add_films(project, [(number, number, "") for number in range(6)])
    unread, binned, clean = project.films.all()[:3]
    save(unread, [], is_read=False)
    set_film_binned(binned, True)
    save(clean, [])
    assert sorted(splits(take_snapshot(project))) == ["2.png", "3.png", "4.png", "5.png"]


def test_too_few_welds_are_explained(project):
    add_films(project, [(number, number % 2, "") for number in range(6)])
    with pytest.raises(InputError, match="show 2 welds"):
        take_snapshot(project)


def test_a_leaking_split_is_kept_only_on_request_and_is_then_marked(project):
    add_films(project, [(0, "A", "train"), (1, "A", "test"), (2, "B", "train"), (3, "C", "val")])
    repaired, kept = take_snapshot(project), take_snapshot(project, keep_leaks=True)
    assert (repaired.repaired, repaired.leaks, kept.leaks) == (True, False, True)
    assert list(splits(kept).values()) == ["train", "test", "train", "val"]
    assert take_snapshot(project) == repaired


def test_a_test_weld_stays_one_whatever_a_later_import_says(project):
    add_films(project, [(0, "A", "test"), (1, "B", "train"), (2, "C", "val")])
    take_snapshot(project)
    add_films(project, [(3, "A", "train"), (4, "A", "train")])
    assert [splits(take_snapshot(project))[f"{n}.png"] for n in (0, 3, 4)] == ["test"] * 3


def test_a_class_from_one_weld_is_named_before_training(project):
    add_films(project, [(number, number, "") for number in range(5)])
    rare = {"classes.txt": "overlap", "9.png": noise_png(9), "9.txt": "0 .5 .5 .1 .1"}
    import_files(project, rare)
    assert take_snapshot(project).warnings == [
        "Can't be tested, with no test label: overlap (one weld only)."
    ]
