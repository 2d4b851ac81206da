import os

import numpy as np
import pytest

from pipeline.pictures import decode_png
from tests.support.documents import code_in
from tests.support.films import noise_png, pores_png, write_files
from tests.support.installation import REPOSITORY, Installation
from tests.support.plugins import EXAMPLE, install

pytestmark = pytest.mark.slow


def with_package(source, folder):
    paths = [REPOSITORY, install(source, folder / "site-packages")]
    return Installation(folder / "home", PYTHONPATH=os.pathsep.join(map(str, paths)))


def test_the_documented_recipe_installs_and_runs(tmp_path):
    (module,), (project,), (commands,) = (
        code_in("extending.md", "Your own recipe", language)
        for language in ("python", "toml", "sh")
    )
    files = {"my-recipes/my_recipes.py": module, "my-recipes/pyproject.toml": project}
    write_files(tmp_path, files | {"film.png": pores_png(0)})
    installing, running = (line.split() for line in commands.splitlines())
    assert installing[:2] == ["pip", "install"]
    with_package(tmp_path / installing[2], tmp_path).run(*running[1:], cwd=tmp_path)

    film, result = decode_png(pores_png(0)), decode_png((tmp_path / running[-1]).read_bytes())
    pore, beside = np.s_[96, 60], np.s_[96, 80]
    depths = [abs(int(each[beside]) - int(each[pore])) for each in (film, result[..., 0])]
    assert depths[1] > 2 * depths[0]


def test_a_recipe_that_needs_a_scale_is_given_one(tmp_path):
    weldweb = with_package(EXAMPLE, write_files(tmp_path, {"a.png": noise_png(0)}))
    command = ["preprocess", tmp_path / "a.png", "--recipe", "levelled", "-o", tmp_path / "b.png"]
    refused = weldweb.run(*command, check=False)
    assert refused.returncode == 1 and "the film has no scale" in refused.stderr
    assert "Traceback" not in refused.stderr and not (tmp_path / "b.png").exists()
    assert "above 0" in weldweb.run(*command, "--mm-per-px", "nan", check=False).stderr
    weldweb.run(*command, "--mm-per-px", "0.1")
    assert decode_png((tmp_path / "b.png").read_bytes()).shape == (100, 200, 3)
