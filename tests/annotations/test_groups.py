import cv2
import numpy as np

from annotations.groups import groups_of, separate
from annotations.snapshots import take_snapshot
from pipeline.pictures import encode_png
from tests.support.films import film_png, small_film
from tests.support.site import import_files


def groups(project):
    members = {}
    for name, group in project.films.values_list("name", "group"):
        members.setdefault(group, set()).add(name)
    return list(members.values())


def labelled(pictures):
    lines = {name.removesuffix("png") + "txt": "0 .5 .5 .1 .1" for name in pictures}
    return pictures | lines | {"classes.txt": "pore"}


def clip(name, seed, frames=4):
    """A window that slides along one weld."""
    pixels = small_film(seed, 1600, 200).pixels
    return {f"{name}-{n * 5}.png": encode_png(pixels[:, 250 * n :][:, :300]) for n in range(frames)}


def test_frames_of_a_clip_are_one_weld(project):
    clips = [clip(name, seed) for seed, name in enumerate(["pore1", "pore2", "crack", "slag(a)"])]
    import_files(project, labelled({name: png for each in clips for name, png in each.items()}))
    assert sorted(map(sorted, groups(project))) == sorted(map(sorted, clips))
    assert len(set(take_snapshot(project).films.values_list("group", "split"))) == 4


def test_unrelated_films_that_are_merely_numbered_still_split(project):
    import_files(project, labelled({f"scan{seed:03}.png": film_png(seed) for seed in range(20)}))
    snapshot = take_snapshot(project)
    assert len(groups(project)) >= 10
    assert [own["films"] for own in snapshot.splits.values()] == [12, 4, 4]


def test_a_rescan_under_another_name_and_weld_id_is_caught_and_can_be_let_go(project):
    pixels = small_film(1, 800, 300).pixels
    grain = np.random.default_rng(0).normal(0, 10, (298, 797))
    rescan = cv2.flip((pixels[2:, 3:] * 0.8 + 200 + grain).astype(np.uint16), 1)
    pictures = {f"{name}.png": film_png(seed, 800, 300) for seed, name in enumerate("abcd", 1)}
    listed = "file,weld,split\na,W1,train\nb,W2,train\nc,W3,val\nd,W4,test\nagain,W9,test"
    files = labelled(pictures | {"again.png": encode_png(rescan)}) | {"welds.csv": listed}
    import_files(project, files)
    snapshot = take_snapshot(project)
    assert snapshot.repaired
    assert len(set(snapshot.films.filter(group="W1 + W9").values_list("split"))) == 1

    separate(project, [project.films.get(name="again.png")], "W9")
    assert len(groups(project)) == 5


def test_guessed_groups_are_listed_before_larger_ones(project):
    pictures = clip("pore1", 0, frames=2) | clip("crack", 1) | clip("slag", 2, frames=3)
    import_files(project, labelled(pictures))
    separate(project, list(project.films.filter(name__startswith="crack")), "W1")
    listed = [(group["films"], group["guessed"]) for group in groups_of(project)]
    assert listed == [(3, True), (2, True), (4, False)]
    assert groups_of(project, only_guessed=True).count() == 2
