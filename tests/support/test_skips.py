import os
import subprocess
import sys

import pytest

from tests.support.installation import REPOSITORY

TESTS = """
import pytest
def test_needs_a_server(): pytest.skip("PostgreSQL is not installed.")
@pytest.mark.slow
def test_trains(): pass
"""


@pytest.mark.parametrize(("fail_on_skip", "status"), [("", 0), ("1", 1)])
def test_what_is_skipped_is_named_and_fails_ci(tmp_path, fail_on_skip, status):
    (tmp_path / "test_some.py").write_text(TESTS)
    command = [sys.executable, "-m", "pytest", "-rs", "-p", "tests.support.skips", "-m", "not slow"]
    environment = {"PYTHONPATH": str(REPOSITORY), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    environment = os.environ | environment | {"WELDWEB_FAIL_ON_SKIP": fail_on_skip}
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.returncode == status
    assert "PostgreSQL is not installed." in result.stdout and "test_some.py: 1" in result.stdout
