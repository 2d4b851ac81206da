"""Packages of recipes, installed in a folder of the test's own."""

import importlib
import shutil
import subprocess
import sys
import textwrap

import pytest

from pipeline.preprocess import registry
from tests.support.films import write_files
from tests.support.installation import REPOSITORY

EXAMPLE = REPOSITORY / "examples" / "recipes"
BRIGHTER = """
import numpy as np

def recipe(film, by: int = 10):
    '''Adds a few levels.

    This line is not shown.
    '''
    return np.dstack([film.eight_bit + by] * 3)
"""


def install(source, folder):
    """Builds and installs a package, with no network."""
    options = ["--offline", "--no-cache", "--no-deps", "--no-build-isolation", "--quiet"]
    command = [sys.executable, "-m", "uv", "pip", "install", "--python", sys.executable, *options]
    subprocess.run([*command, "--target", folder, source], check=True)
    return folder


class Plugins:
    """Changes what is installed. Each change acts as if this process had been restarted."""

    def __init__(self, folder):
        self.folder = folder

    def add(self, code=BRIGHTER, name="brighter", version="1.0", package="acme"):
        """Lays out the files that an installer would, which is quicker than building them."""
        self.remove(package)
        info = f"{package}-{version}.dist-info"
        files = {
            f"{package}/__init__.py": textwrap.dedent(code),
            f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {package}\nVersion: {version}\n",
            f"{info}/entry_points.txt": f"[weldweb.recipes]\n{name} = {package}:recipe\n",
        }
        write_files(self.folder, files)
        self.restart()

    def add_example(self):
        install(EXAMPLE, self.folder)
        self.restart()

    def remove(self, package="acme"):
        for path in self.folder.glob(f"{package}*"):
            shutil.rmtree(path)
        self.restart()

    def restart(self):
        for name, module in list(sys.modules.items()):
            file = getattr(module, "__dict__", {}).get("__file__") or ""
            if file.startswith(str(self.folder)):
                del sys.modules[name]
        importlib.invalidate_caches()
        importlib.metadata.FastPath.__new__.cache_clear()
        registry._entry_points.cache_clear()
        registry._load.cache_clear()


@pytest.fixture
def plugins(tmp_path, monkeypatch):
    installed = Plugins(tmp_path / "site-packages")
    installed.folder.mkdir()
    monkeypatch.syspath_prepend(installed.folder)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield installed
    shutil.rmtree(installed.folder)
    installed.restart()
