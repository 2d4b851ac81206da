from typing import Any

from django.db import migrations


def forget_calls(apps: Any, schema_editor: Any) -> None:
    """Rows must be counted by one rule, and any box used to find a whole line."""
    apps.get_model("experiments", "Evaluation").objects.filter(calls__isnull=False).update(calls=None)
    apps.get_model("experiments", "LabelContrasts").objects.update(is_linear=None)


class Migration(migrations.Migration):
    dependencies = [("experiments", "0012_calls")]

    operations = [migrations.RunPython(forget_calls, migrations.RunPython.noop)]
