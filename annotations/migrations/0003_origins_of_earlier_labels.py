from typing import Any

from django.db import migrations


def record_origins(apps: Any, schema_editor: Any) -> None:
    LabelOrigin = apps.get_model("annotations", "LabelOrigin")
    revisions = apps.get_model("annotations", "LabelRevision").objects.order_by("film", "number")
    film_id, seen = None, set[str]()
    for revision in revisions.iterator(chunk_size=100):
        if revision.film_id != film_id:
            film_id, seen = revision.film_id, set()
        new_ids = {box["id"] for box in revision.boxes} - seen
        seen |= new_ids
        LabelOrigin.objects.bulk_create(
            LabelOrigin(film_id=film_id, box_id=id, revision=revision) for id in new_ids
        )


class Migration(migrations.Migration):
    dependencies = [("annotations", "0002_assisted_labelling")]
    operations = [migrations.RunPython(record_origins, migrations.RunPython.noop)]
