import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('annotations', '0001_initial'),
        ('jobs', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='ContrastSurvey',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('pictures', models.JSONField()),
                ('rows', models.JSONField(default=list)),
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='jobs.job')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='surveys', to='annotations.project')),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='DefectContrast',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('box', models.JSONField()),
                ('picture', models.CharField(max_length=60)),
                ('polarity', models.CharField(max_length=5)),
                ('contrast', models.FloatField()),
                ('contrast_to_noise', models.FloatField()),
                ('film_contrast', models.FloatField()),
                ('film_contrast_to_noise', models.FloatField()),
                ('level', models.PositiveSmallIntegerField()),
                ('weakened', models.BooleanField()),
                ('erased', models.BooleanField()),
                ('film', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotations.film')),
                ('survey', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='defects', to='experiments.contrastsurvey')),
            ],
            options={
                'ordering': ['-film_contrast_to_noise', 'id'],
            },
        ),
        migrations.CreateModel(
            name='LabelContrasts',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('levels', models.JSONField()),
                ('entry', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='contrasts', to='annotations.snapshotfilm')),
            ],
        ),
        migrations.CreateModel(
            name='Study',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('preset', models.CharField(max_length=20)),
                ('bead_crop', models.BooleanField(default=False)),
                ('folds', models.JSONField(default=list)),
                ('contrast', models.JSONField(default=list)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL)),
                ('job', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='jobs.job')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='studies', to='annotations.project')),
                ('snapshot', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='studies', to='annotations.snapshot')),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('recipe', models.CharField(max_length=100)),
                ('recipe_parameters', models.JSONField()),
                ('seed', models.PositiveIntegerField()),
                ('fold', models.PositiveSmallIntegerField(null=True)),
                ('epochs', models.JSONField(default=list)),
                ('settings', models.JSONField(default=dict)),
                ('versions', models.JSONField(default=dict)),
                ('weights', models.CharField(blank=True, max_length=100)),
                ('train_seconds', models.FloatField(null=True)),
                ('evaluation_job', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='jobs.job')),
                ('training_job', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='jobs.job')),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='runs', to='experiments.study')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='ProjectRecipe',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=40)),
                ('parameters', models.JSONField()),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='recipes', to='annotations.project')),
            ],
            options={
                'ordering': ['id'],
                'constraints': [models.UniqueConstraint(fields=('project', 'name'), name='one_recipe_a_name')],
            },
        ),
        migrations.CreateModel(
            name='Prediction',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('rows', models.JSONField()),
                ('entry', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='predictions', to='annotations.snapshotfilm')),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='predictions', to='experiments.run')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('run', 'entry'), name='one_list_a_film')],
            },
        ),
        migrations.CreateModel(
            name='Evaluation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('split', models.CharField(choices=[('train', 'training'), ('val', 'validation'), ('test', 'test'), ('held_out', 'held-out')], max_length=10)),
                ('scores', models.JSONField()),
                ('roll_up', models.JSONField()),
                ('labels_by_weld', models.JSONField()),
                ('resampled', models.BinaryField()),
                ('snapshot', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='evaluations', to='annotations.snapshot')),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='evaluations', to='experiments.run')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('run', 'snapshot', 'split'), name='scored_once')],
            },
        ),
    ]
