"""For `pytest --ds tests.settings_postgresql`, which starts a server of its own."""

import atexit

import dj_database_url

from tests.settings import *  # noqa: F403
from tests.support.services import Postgresql

_server = Postgresql().__enter__()
atexit.register(_server.__exit__)

DATABASES = {"default": dj_database_url.parse(_server.url())}
