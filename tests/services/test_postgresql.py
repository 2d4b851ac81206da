import subprocess
import sys

import psycopg

from tests.support.installation import REPOSITORY, Installation

SHOW_JIT = "print(connection.cursor().execute('SHOW jit').fetchone()[0])"


def test_weldweb_turns_jit_off_for_its_own_connections(postgresql, tmp_path):
    database = postgresql.new_database()
    environment = Installation(tmp_path, **database).environment
    environment["DJANGO_SETTINGS_MODULE"] = "weldweb.settings"
    script = f"import django; django.setup(); from django.db import connection; {SHOW_JIT}"
    command = [sys.executable, "-c", script]
    assert subprocess.check_output(command, env=environment, cwd=REPOSITORY, text=True) == "off\n"
    with psycopg.connect(database["DATABASE_URL"]) as other:
        assert other.execute("SHOW jit").fetchone() == ("on",)
