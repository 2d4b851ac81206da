from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery


def give_them_their_kind(apps: Any, schema_editor: Any) -> None:
    """They were marked by a preset called `outside`, with their name in place of a recipe's."""
    runs = apps.get_model("experiments", "Run").objects
    outside = apps.get_model("experiments", "Study").objects.filter(preset="outside")
    name = Subquery(runs.filter(study=OuterRef("pk")).values("recipe")[:1])
    outside.update(kind="outside", preset="", model_name=name)
    runs.filter(study__kind="outside").update(recipe="")


class Migration(migrations.Migration):
    dependencies = [("experiments", "0007_kinds_of_study")]

    operations = [migrations.RunPython(give_them_their_kind)]
