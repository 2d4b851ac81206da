import os

import pytest
from django.conf import settings as django_settings
from hypothesis import settings as hypothesis_settings

from annotations.projects.managing import create_project
from pipeline.detect.yolo.process import NICENESS
from tests.support.films import noise_png
from tests.support.site import import_files
from weldweb.experiments.analysis import analysis_of

pytest_plugins = ["tests.support.plugins", "tests.support.skips"]

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50)
hypothesis_settings.load_profile("seeded")
# Level with training, which would otherwise starve beside the tests that run at the same time.
os.nice(max(NICENESS - os.nice(0), 0))


def pytest_runtest_setup():
    if reason := getattr(django_settings, "TESTS_SKIPPED_BECAUSE", None):
        pytest.skip(reason)


@pytest.fixture
def home(db, settings, tmp_path):
    """An empty database, and files and caches of this test's own."""
    settings.MEDIA_ROOT = tmp_path / "home" / "files"
    settings.CACHE_DIR = tmp_path / "home" / "cache"
    analysis_of.cache_clear()
    return tmp_path / "home"


@pytest.fixture
def project(home):
    return create_project("Hull 7")


@pytest.fixture
def film(project):
    """Unread, 200 × 100 px."""
    import_files(project, {"a.png": noise_png(0)})
    return project.films.get()
