import re
import subprocess
import sys
from pathlib import Path

import pytest

from pipeline.detect import Model, PrintedLog
from pipeline.detect.indications import indication_classes
from tests.support.documents import ONLY_LISTED_PACKAGES
from tests.support.films import source, three_welds
from tests.support.site import import_files, run_jobs
from weldweb.experiments.detection import detect_in_files, scaled_finder_of, searcher_of
from weldweb.experiments.plans import plan_training
from weldweb.experiments.preprocessing import cached_picture
from weldweb.experiments.studies import start_study

ROOT = Path(__file__).parents[4]


@pytest.mark.slow
def test_the_documented_script_gives_the_runs_indications(owner, project, home, tmp_path):
    import_files(project, three_welds())
    study = start_study(project, preset="smoke", recipes=["default"], seeds=1)
    address = f"/api/runs/{study.runs.get().pk}"
    assert owner.get(f"{address}/onnx").status_code == 404
    run_jobs()
    threshold = owner.post(f"{address}/promotion", {"detection_rate": 0.5}).json()["threshold"]
    model, film = tmp_path / "run.onnx", tmp_path / "new.png"
    model.write_bytes(owner.get(f"{address}/onnx").getvalue())
    # The threshold was set so that this film has indications.
    contents = three_welds()[f"images/{study.snapshot.films.get(split='val').name}"]
    film.write_bytes(contents)

    script = re.search(r"```python\n(.*?)```", (ROOT / "docs/onnx.md").read_text(), re.DOTALL)[1]
    command = [sys.executable, "-c", ONLY_LISTED_PACKAGES + script, model, film]
    lines = subprocess.check_output(command, text=True, cwd=ROOT).splitlines()

    files = [source("new.png", contents)]
    searcher = searcher_of(study.runs.get(), PrintedLog())
    ((_, ranked),) = detect_in_files(searcher, files, None, PrintedLog())
    ((_, shown),) = detect_in_files(searcher, files, None, PrintedLog(), speck_mm=0.5)
    names = indication_classes(study.snapshot.class_names)
    assert 0 < len(lines) < len(ranked)
    # Earlier releases refuse it, where they would hold its threshold against raw scores.
    assert b'{"format": 3,' in model.read_bytes()
    assert [line.split("\t")[1:] for line in lines] == [
        [names[class_index], *map(str, (score, *box))]
        for box, class_index, score in shown
        if score >= threshold
    ]
    assert Model(model).detect(film, threshold=0) == ranked

    (stored,) = (home / "files" / "weights").glob("*.onnx")
    sound = stored.read_bytes()
    stored.write_bytes(sound[:60_000] + bytes(400) + sound[60_400:])
    assert owner.get(f"{address}/onnx").getvalue() == model.read_bytes()
    assert stored.read_bytes() == sound


@pytest.mark.slow
def test_a_run_resamples_films_of_another_scale_to_that_of_its_own(owner, project, tmp_path):
    import_files(project, three_welds())
    project.films.update(mm_per_px=0.1)
    run = start_study(
        project, plan=plan_training(project, "yolo", "smoke"), recipes=["raw"]
    ).runs.get()
    run_jobs()
    run.refresh_from_db()
    stored = run.predictions.get(entry__split="val")
    picture = cached_picture(stored.entry.film, run.frozen_recipe)
    finer = picture.repeat(2, axis=0).repeat(2, axis=1)
    model = Model(owner.get(f"/api/runs/{run.pk}/onnx").getvalue())
    assert model.procedure.mm_per_px == [0.1, 0.1]

    find = scaled_finder_of(run, PrintedLog())
    assert find(picture, None, 0.1) == find(picture, None, None) == stored.detections
    resampled = find(finer, None, 0.05)
    assert resampled == model.find(finer, None, 0.05) != find(finer, None, None)
    assert resampled[0].box == pytest.approx(stored.detections[0].box.scaled(2, 2), abs=2)

    del run.settings["mm_per_px"]  # As the first release stored it.
    assert scaled_finder_of(run, PrintedLog())(finer, None, 0.05) == find(finer, None, None)
