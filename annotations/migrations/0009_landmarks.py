from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def compare_again(apps: Any, schema_editor: Any) -> None:
    """The next import or snapshot finds crops among these films, and drops faint links."""
    apps.get_model("annotations", "Film").objects.update(compared=False)


class Migration(migrations.Migration):
    dependencies = [("annotations", "0008_settled_readings")]
    operations = [
        migrations.CreateModel(
            name="FilmLandmarks",
            fields=[
                (
                    "film",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="landmarks",
                        serialize=False,
                        to="annotations.film",
                    ),
                ),
                ("packed", models.BinaryField()),
            ],
        ),
        migrations.RunPython(compare_again, migrations.RunPython.noop),
    ]
