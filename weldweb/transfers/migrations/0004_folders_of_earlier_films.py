from pathlib import PurePosixPath
from typing import Any

from django.db import migrations


def record_folders(apps: Any, schema_editor: Any) -> None:
    """Each import's report still has the paths of the films that it stored."""
    Film = apps.get_model("annotations", "Film")
    stored = apps.get_model("transfers", "ImportItem").objects.filter(outcome="stored")
    films_in: dict[str, list[int]] = {}
    for film_id, path in stored.exclude(film=None).values_list("film", "path").iterator():
        films_in.setdefault("/".join(PurePosixPath(path).parent.parts), []).append(film_id)
    for folder, ids in films_in.items():
        for start in range(0, len(ids) if folder else 0, 500):
            Film.objects.filter(pk__in=ids[start : start + 500]).update(folder=folder)


class Migration(migrations.Migration):
    dependencies = [
        ("annotations", "0010_film_folder"),
        ("transfers", "0003_columns_changes_and_flips"),
    ]
    operations = [migrations.RunPython(record_folders, migrations.RunPython.noop)]
