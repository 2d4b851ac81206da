"""Real `smoke` training, for what known predictions can't show."""

import pytest

from annotations.splits.snapshots import take_snapshot
from tests.support.films import film_png, small_film, three_welds, yolo_lines
from tests.support.site import import_files, run_jobs
from weldweb.experiments.leaderboard import rows_of
from weldweb.experiments.rescoring import start_rescoring
from weldweb.experiments.studies import start_study


@pytest.mark.slow
def test_an_older_model_is_rescored_on_a_newer_snapshots_unseen_welds(project):
    import_files(project, three_welds())
    study = start_study(project, preset="smoke", recipes=["raw"], seeds=1, bead_crop=True)
    run_jobs()
    more = {"new.png": film_png(7), "new.txt": yolo_lines(small_film(7)), "classes.txt": "a\nb"}
    import_files(project, more | {"welds.csv": "file,split\nnew.png,test"})
    newer = take_snapshot(project)
    start_rescoring(study, newer)
    run_jobs()

    (row,) = rows_of(newer)
    assert (row.study, row.scores["train"], row.scores["test"]["map50"]["welds"]) == (
        study,
        None,
        2,
    )
    old_test_film = study.snapshot.films.get(split="test").film
    before, after = row.runs[0].predictions.filter(entry__film=old_test_film)
    assert before.rows == after.rows != []


@pytest.mark.slow
def test_a_merged_class_learns_from_the_scenes_of_its_members(project):
    import_files(project, three_welds())
    for each, name in zip(project.classes.all(), ["slag", "crack"], strict=True):
        project.classes.filter(pk=each.pk).update(name=name)
    snapshot = take_snapshot(project, merge={"reject": ["*"]})
    study = start_study(project, preset="smoke", recipes=["raw"], seeds=1, snapshot=snapshot)
    run_jobs()
    assert study.runs.get().settings["simulated_classes"] == ["reject"]


def test_each_fold_predicts_only_the_welds_that_it_held_out(project):
    import_files(project, three_welds())
    study = start_study(project, detector="classic", preset="smoke", seeds=1, folds=2)
    run_jobs()
    predicted = [
        set(run.predictions.values_list("entry__group", flat=True)) for run in study.runs.all()
    ]
    assert predicted == [set(fold) for fold in study.folds]
    assert rows_of(study.snapshot)[0].scores["held_out"]["map50"]["labels"] == 12
