from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("inspection", "0004_welds_of_earlier_verdicts")]

    operations = [
        migrations.AlterField(
            model_name=name,
            name="weld",
            field=models.ForeignKey("inspection.weld", models.PROTECT, related_name=f"{name}s"),
        )
        for name in ("inspection", "verdict")
    ]
