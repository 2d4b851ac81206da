"""A pytest plug-in: names the slow tests that a run leaves out, and in CI fails on any skip."""

import os
from collections import Counter

import pytest

MUST_ALL_RUN = bool(os.environ.get("WELDWEB_FAIL_ON_SKIP"))


def pytest_terminal_summary(terminalreporter, config):
    deselected = terminalreporter.stats.get("deselected", [])
    left_out = [item for item in deselected if item.get_closest_marker("slow")]
    if left_out and config.option.markexpr == "not slow":
        terminalreporter.section("slow tests left for `make test-all`")
        for path, count in Counter(item.nodeid.partition("::")[0] for item in left_out).items():
            terminalreporter.line(f"{path}: {count}")
    if MUST_ALL_RUN and _any_skipped(config):
        terminalreporter.line("Failed, as WELDWEB_FAIL_ON_SKIP allows no skipped test.", red=True)


def pytest_sessionfinish(session):
    if MUST_ALL_RUN and _any_skipped(session.config):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def _any_skipped(config):
    stats = config.pluginmanager.get_plugin("terminalreporter").stats
    return "skipped" in stats or "xfailed" in stats
