from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotations", "0011_film_source")]

    operations = [
        migrations.RemoveIndex(model_name="film", name="films_by_teaching"),
        migrations.RenameField(
            model_name="film", old_name="teaching_value", new_name="informativeness"
        ),
        migrations.AddIndex(
            model_name="film",
            index=models.Index(
                fields=[
                    *("project", "-informativeness", "name", "id", "binned_at", "is_read"),
                    *("state", "assignee", "split", "outside_count", "weld"),
                ],
                name="films_by_informativeness",
            ),
        ),
    ]
