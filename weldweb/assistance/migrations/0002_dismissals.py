import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("assistance", "0001_initial"),
    ]

    operations = [
        migrations.RemoveConstraint(model_name="rejection", name="rejected_once"),
        migrations.RenameModel(old_name="Rejection", new_name="Dismissal"),
        migrations.AlterField(
            model_name="dismissal",
            name="film",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="dismissals",
                to="annotations.film",
            ),
        ),
        migrations.AddConstraint(
            model_name="dismissal",
            constraint=models.UniqueConstraint(
                fields=("film", "proposal_id"), name="dismissed_once"
            ),
        ),
    ]
