import os

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock


def open_installation() -> None:
    """Starts Django, and makes or upgrades the database."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "weldweb.settings"
    django.setup()
    with FileLock(settings.SCRATCH_DIR / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
