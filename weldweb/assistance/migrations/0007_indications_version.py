from typing import Any

from django.db import migrations, models


def record_the_first(apps: Any, schema_editor: Any) -> None:
    promotions = apps.get_model("assistance", "Promotion").objects
    promotions.filter(speck_mm__isnull=False).update(indications_version=1)


class Migration(migrations.Migration):
    dependencies = [("assistance", "0006_indications")]

    operations = [
        migrations.RenameField("promotion", "caveats", "frozen_caveats"),
        migrations.AddField(
            "promotion", "indications_version", models.PositiveSmallIntegerField(null=True)
        ),
        migrations.RunPython(record_the_first, migrations.RunPython.noop),
    ]
