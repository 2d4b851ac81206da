import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='DefectClass',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('index', models.PositiveIntegerField()),
                ('name', models.CharField(max_length=100)),
                ('polarity', models.CharField(choices=[('black', 'Black'), ('white', 'White'), ('unknown', 'Unknown')], default='unknown', max_length=10)),
                ('polarity_measured', models.BooleanField(default=False)),
                ('iso_number', models.CharField(blank=True, max_length=10)),
                ('used', models.BooleanField(default=False)),
            ],
            options={
                'ordering': ['index'],
            },
        ),
        migrations.CreateModel(
            name='Project',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100, unique=True)),
                ('description', models.TextField(blank=True, max_length=2000)),
                ('simulated', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('binned_at', models.DateTimeField(blank=True, null=True)),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='Film',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=255)),
                ('polarity', models.CharField(choices=[('film', 'Film'), ('inverted', 'Inverted')], max_length=10)),
                ('window_low', models.PositiveIntegerField()),
                ('window_high', models.PositiveIntegerField()),
                ('mm_per_px', models.FloatField(blank=True, null=True)),
                ('region', models.JSONField(blank=True, null=True)),
                ('weld', models.CharField(blank=True, max_length=200)),
                ('group', models.CharField(blank=True, max_length=230)),
                ('split', models.CharField(blank=True, choices=[('train', 'training'), ('val', 'validation'), ('test', 'test')], max_length=5)),
                ('file_sha256', models.CharField(max_length=64)),
                ('file_name', models.CharField(max_length=255)),
                ('frame', models.PositiveIntegerField(default=0)),
                ('pixel_sha256', models.CharField(max_length=64)),
                ('width', models.PositiveIntegerField()),
                ('height', models.PositiveIntegerField()),
                ('bit_depth', models.PositiveSmallIntegerField()),
                ('polarity_source', models.CharField(max_length=20)),
                ('scale_source', models.CharField(blank=True, max_length=100)),
                ('component_id', models.CharField(blank=True, max_length=200)),
                ('thickness_mm', models.FloatField(blank=True, null=True)),
                ('region_edited', models.BooleanField(default=False)),
                ('imported_split', models.CharField(blank=True, choices=[('train', 'training'), ('val', 'validation'), ('test', 'test')], max_length=5)),
                ('summary', models.BinaryField()),
                ('compared', models.BooleanField(default=False)),
                ('simulated', models.BooleanField(default=False)),
                ('state', models.CharField(choices=[('unread', 'Unread'), ('read', 'Read'), ('submitted', 'Submitted'), ('approved', 'Approved'), ('sent_back', 'Sent Back'), ('withdrawn', 'Withdrawn')], default='unread', max_length=10)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('binned_at', models.DateTimeField(blank=True, null=True)),
                ('revision', models.PositiveIntegerField(default=0)),
                ('is_read', models.BooleanField(default=False)),
                ('label_count', models.PositiveIntegerField(default=0)),
                ('outside_count', models.PositiveIntegerField(default=0)),
                ('assignee', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='films', to='annotations.project')),
            ],
            options={
                'ordering': ['name', 'id'],
            },
        ),
        migrations.CreateModel(
            name='CurrentBox',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('box_id', models.CharField(max_length=40)),
                ('x', models.FloatField()),
                ('y', models.FloatField()),
                ('width', models.FloatField()),
                ('height', models.FloatField()),
                ('uncertain', models.BooleanField()),
                ('defect_class', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='boxes', to='annotations.defectclass')),
                ('film', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='boxes', to='annotations.film')),
            ],
        ),
        migrations.CreateModel(
            name='Comment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField()),
                ('x', models.FloatField(null=True)),
                ('y', models.FloatField(null=True)),
                ('resolved', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL)),
                ('film', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='comments', to='annotations.film')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='LabelRevision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('boxes', models.JSONField(default=list)),
                ('is_read', models.BooleanField(default=False)),
                ('source', models.CharField(choices=[('editor', 'Editor'), ('import', 'Import'), ('polarity', 'Polarity'), ('restore', 'Restore'), ('settlement', 'Settlement'), ('simulator', 'Simulator')], max_length=20)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL)),
                ('film', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='revisions', to='annotations.film')),
            ],
        ),
        migrations.CreateModel(
            name='Lookalike',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('dismissed', models.BooleanField(default=False)),
                ('film', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotations.film')),
                ('other', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotations.film')),
            ],
        ),
        migrations.CreateModel(
            name='Membership',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.CharField(choices=[('viewer', 'Viewer'), ('labeller', 'Labeller'), ('reviewer', 'Reviewer'), ('owner', 'Owner')], max_length=10)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to='annotations.project')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Invitation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.CharField(choices=[('viewer', 'Viewer'), ('labeller', 'Labeller'), ('reviewer', 'Reviewer'), ('owner', 'Owner')], max_length=10)),
                ('secret_sha256', models.CharField(max_length=64, unique=True)),
                ('expires_at', models.DateTimeField()),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='invitations', to='annotations.project')),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.AddField(
            model_name='defectclass',
            name='project',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='classes', to='annotations.project'),
        ),
        migrations.CreateModel(
            name='ReviewEvent',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('submitted', 'Submitted'), ('approved', 'Approved'), ('sent_back', 'Sent Back'), ('withdrawn', 'Withdrawn')], max_length=10)),
                ('revision', models.PositiveIntegerField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL)),
                ('film', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='review_events', to='annotations.film')),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='SecondReading',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('stage', models.CharField(choices=[('open', 'Open'), ('finished', 'Finished'), ('settled', 'Settled')], default='open', max_length=10)),
                ('revision', models.PositiveIntegerField(default=0)),
                ('first_revision', models.PositiveIntegerField(null=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('film', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name='reading', to='annotations.film')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='readings', to='annotations.project')),
                ('reader', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='readings', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='ReadingRevision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('boxes', models.JSONField(default=list)),
                ('is_read', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('reading', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='revisions', to='annotations.secondreading')),
            ],
        ),
        migrations.CreateModel(
            name='Snapshot',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('fingerprint', models.CharField(max_length=64)),
                ('classes', models.JSONField()),
                ('splits', models.JSONField()),
                ('leaks', models.BooleanField(default=False)),
                ('repaired', models.BooleanField(default=False)),
                ('warnings', models.JSONField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='snapshots', to='annotations.project')),
            ],
            options={
                'ordering': ['-number'],
            },
        ),
        migrations.CreateModel(
            name='SnapshotFilm',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=255)),
                ('polarity', models.CharField(choices=[('film', 'Film'), ('inverted', 'Inverted')], max_length=10)),
                ('window_low', models.PositiveIntegerField()),
                ('window_high', models.PositiveIntegerField()),
                ('mm_per_px', models.FloatField(blank=True, null=True)),
                ('region', models.JSONField(blank=True, null=True)),
                ('weld', models.CharField(blank=True, max_length=200)),
                ('group', models.CharField(blank=True, max_length=230)),
                ('split', models.CharField(blank=True, choices=[('train', 'training'), ('val', 'validation'), ('test', 'test')], max_length=5)),
                ('film', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='snapshot_entries', to='annotations.film')),
                ('revision', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to='annotations.labelrevision')),
                ('snapshot', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='films', to='annotations.snapshot')),
            ],
            options={
                'ordering': ['name', 'film_id'],
            },
        ),
        migrations.AddConstraint(
            model_name='labelrevision',
            constraint=models.UniqueConstraint(fields=('film', 'number'), name='revisions_in_line'),
        ),
        migrations.AddConstraint(
            model_name='lookalike',
            constraint=models.UniqueConstraint(fields=('film', 'other'), name='linked_once'),
        ),
        migrations.AddConstraint(
            model_name='membership',
            constraint=models.UniqueConstraint(fields=('project', 'user'), name='one_role_each'),
        ),
        migrations.AddIndex(
            model_name='film',
            index=models.Index(fields=['project', 'name', 'id'], name='annotations_project_63588b_idx'),
        ),
        migrations.AddIndex(
            model_name='film',
            index=models.Index(fields=['project', 'file_sha256'], name='annotations_project_7dfa0d_idx'),
        ),
        migrations.AddConstraint(
            model_name='film',
            constraint=models.UniqueConstraint(fields=('project', 'pixel_sha256'), name='one_film_a_picture'),
        ),
        migrations.AddConstraint(
            model_name='defectclass',
            constraint=models.UniqueConstraint(fields=('project', 'name'), name='one_class_a_name'),
        ),
        migrations.AddConstraint(
            model_name='readingrevision',
            constraint=models.UniqueConstraint(fields=('reading', 'number'), name='reading_revisions_in_line'),
        ),
        migrations.AddConstraint(
            model_name='snapshot',
            constraint=models.UniqueConstraint(fields=('project', 'number'), name='snapshots_in_line'),
        ),
        migrations.AddConstraint(
            model_name='snapshotfilm',
            constraint=models.UniqueConstraint(fields=('snapshot', 'film'), name='film_once'),
        ),
    ]
