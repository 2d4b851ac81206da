"""For `pytest --ds tests.settings_postgresql`, which starts a server of its own.

Where PostgreSQL is not installed, every test is skipped.
"""

import atexit

import dj_database_url
import pytest

from tests.settings import *  # noqa: F403
from tests.support.services import Postgresql

try:
    _server = Postgresql().__enter__()
except pytest.skip.Exception as skip:
    TESTS_SKIPPED_BECAUSE = skip.msg
else:
    atexit.register(_server.__exit__)
    DATABASES = {"default": dj_database_url.parse(_server.url())}
