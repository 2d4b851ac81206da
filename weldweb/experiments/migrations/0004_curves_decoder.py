import weldweb.experiments.models
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('experiments', '0003_weights_hash'),
    ]

    operations = [
        migrations.AlterField(
            model_name='evaluation',
            name='labels_by_weld',
            field=models.JSONField(decoder=weldweb.experiments.models.CurvesDecoder),
        ),
        migrations.AlterField(
            model_name='evaluation',
            name='roll_up',
            field=models.JSONField(decoder=weldweb.experiments.models.CurvesDecoder),
        ),
        migrations.AlterField(
            model_name='evaluation',
            name='scores',
            field=models.JSONField(decoder=weldweb.experiments.models.CurvesDecoder),
        ),
    ]
