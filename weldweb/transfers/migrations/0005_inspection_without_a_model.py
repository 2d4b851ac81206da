from typing import Any

from django.db import migrations, models


def mark_inspections(apps: Any, schema_editor: Any) -> None:
    apps.get_model("transfers", "Import").objects.exclude(inspect_with=None).update(inspect=True)


class Migration(migrations.Migration):
    dependencies = [("transfers", "0004_folders_of_earlier_films")]

    operations = [
        migrations.AddField("import", "inspect", models.BooleanField(default=False)),
        migrations.AddField("import", "weld", models.CharField(blank=True, max_length=200)),
        migrations.AddField("import", "register_changes", models.JSONField(default=dict)),
        migrations.RunPython(mark_inspections, migrations.RunPython.noop),
    ]
