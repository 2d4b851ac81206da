import re
import subprocess
import sys
from pathlib import Path

import pytest

from pipeline.detect import Model, PrintedLog
from tests.support.films import source, three_welds
from tests.support.site import import_files, run_jobs
from weldweb.experiments.detection import Searcher, detect_in_files
from weldweb.experiments.studies import start_study

ROOT = Path(__file__).parents[4]
WITHOUT_FRAMEWORKS = "import sys; sys.modules.update(django=None, torch=None, ultralytics=None)\n"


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
    command = [sys.executable, "-c", WITHOUT_FRAMEWORKS + script, model, film]
    lines = subprocess.check_output(command, text=True, cwd=ROOT).splitlines()

    files = [source("new.png", contents)]
    searcher = Searcher.of_run(study.runs.get(), PrintedLog())
    ((_, ranked),) = detect_in_files(searcher, files, None, PrintedLog())
    names = study.snapshot.class_names
    assert 0 < len(lines) < len(ranked)
    assert [line.split("\t")[1:] for line in lines] == [
        [names[class_index], *map(str, (score, *box))]
        for box, class_index, score in ranked
        if score >= threshold
    ]
    assert Model(model).detect(film, threshold=0) == ranked

    (stored,) = (home / "files" / "weights").glob("*.onnx")
    sound = stored.read_bytes()
    stored.write_bytes(sound[:60_000] + bytes(400) + sound[60_400:])
    assert owner.get(f"{address}/onnx").getvalue() == model.read_bytes()
    assert stored.read_bytes() == sound
