from typing import Any

from django.db import migrations

# PostgreSQL counts in an index alone only where it has vacuumed since the last change. By default
# it waits until a fifth of a table has changed.
TABLES = ["annotations_film", "annotations_currentbox", "annotations_editedfilm"]
OPTIONS = ["autovacuum_vacuum_scale_factor", "autovacuum_vacuum_insert_scale_factor"]


def vacuum_sooner(apps: Any, editor: Any) -> None:
    if editor.connection.vendor == "postgresql":
        for table in TABLES:
            for option in OPTIONS:
                editor.execute(f"ALTER TABLE {table} SET ({option} = 0.002)")


class Migration(migrations.Migration):
    dependencies = [("annotations", "0005_size_bins")]

    operations = [migrations.RunPython(vacuum_sooner, migrations.RunPython.noop)]
