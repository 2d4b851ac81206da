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
            name='Export',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('format', models.CharField(choices=[('coco', 'Coco'), ('yolo', 'Yolo'), ('voc', 'Voc'), ('cvat', 'Cvat'), ('csv', 'Csv')], max_length=10)),
                ('pictures', models.CharField(max_length=100)),
                ('stored_as', models.CharField(blank=True, max_length=100)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='jobs.job')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='exports', to='annotations.project')),
                ('snapshot', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='annotations.snapshot')),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='Import',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('polarity', models.CharField(choices=[('auto', 'Auto'), ('film', 'Film'), ('inverted', 'Inverted')], max_length=10)),
                ('stage', models.CharField(choices=[('uploading', 'Uploading'), ('previewing', 'Previewing'), ('review', 'Review'), ('importing', 'Importing'), ('done', 'Done'), ('undone', 'Undone')], default='uploading', max_length=10)),
                ('class_map', models.JSONField(default=dict)),
                ('replace', models.BooleanField(default=False)),
                ('found', models.JSONField(null=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL)),
                ('job', models.OneToOneField(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='jobs.job')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='imports', to='annotations.project')),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='ImportItem',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('outcome', models.CharField(choices=[('stored', 'Stored'), ('duplicate', 'Duplicate'), ('refused', 'Refused'), ('skipped', 'Skipped'), ('labelled', 'Labelled'), ('adjusted', 'Adjusted'), ('clash', 'Clash'), ('problem', 'Problem')], max_length=10)),
                ('path', models.TextField()),
                ('line', models.PositiveIntegerField(null=True)),
                ('message', models.TextField()),
                ('revision', models.PositiveIntegerField(null=True)),
                ('batch', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='items', to='transfers.import')),
                ('film', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='annotations.film')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Upload',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('path', models.CharField(max_length=1000)),
                ('stored_as', models.CharField(max_length=100)),
                ('size_bytes', models.BigIntegerField()),
                ('batch', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='uploads', to='transfers.import')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('batch', 'path'), name='one_upload_a_path')],
            },
        ),
    ]
