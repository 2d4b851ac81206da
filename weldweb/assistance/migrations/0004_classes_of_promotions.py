from typing import Any

from django.db import migrations


def copy_from_runs(apps: Any, schema_editor: Any) -> None:
    for promotion in apps.get_model("assistance", "Promotion").objects.select_related(
        "run__study__snapshot"
    ):
        promotion.snapshot = promotion.run.study.snapshot
        promotion.class_ids = [each["id"] for each in promotion.snapshot.classes]
        promotion.save(update_fields=["snapshot", "class_ids"])


class Migration(migrations.Migration):
    dependencies = [
        ("assistance", "0003_library_models_and_scripts"),
    ]

    operations = [migrations.RunPython(copy_from_runs)]
