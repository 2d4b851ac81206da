from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("experiments", "0010_saved_presets")]

    operations = [
        migrations.AddField(
            model_name="study",
            name="changes_to_saved",
            field=models.JSONField(default=dict),
        ),
    ]
