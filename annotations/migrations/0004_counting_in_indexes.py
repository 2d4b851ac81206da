import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

COPY_TO_BOXES = """
UPDATE annotations_currentbox SET
    size_px = CASE WHEN width > height THEN width ELSE height END,
    size_mm = CASE WHEN width > height THEN width ELSE height END
        * (SELECT mm_per_px FROM annotations_film film WHERE film.id = film_id),
    binned = (SELECT binned_at IS NOT NULL FROM annotations_film film WHERE film.id = film_id),
    first_of_class = (id = (
        SELECT MIN(CASE WHEN other.defect_class_id = annotations_currentbox.defect_class_id
            THEN other.id END)
        FROM annotations_currentbox other WHERE other.film_id = annotations_currentbox.film_id
    ))
"""
RECORD_EDITS = """
INSERT INTO annotations_editedfilm (project_id, film_id, author_id, binned)
SELECT DISTINCT project_id, film_id, author_id, binned_at IS NOT NULL
FROM annotations_labelrevision JOIN annotations_film film ON film.id = film_id
WHERE source = 'editor' AND author_id IS NOT NULL
"""


class Migration(migrations.Migration):

    dependencies = [
        ('annotations', '0003_origins_of_earlier_labels'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='EditedFilm',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('binned', models.BooleanField()),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('film', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='edits', to='annotations.film')),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='edits', to='annotations.project')),
            ],
        ),
        migrations.RemoveIndex(
            model_name='film',
            name='annotations_project_63588b_idx',
        ),
        migrations.AddField(
            model_name='currentbox',
            name='binned',
            field=models.BooleanField(default=False),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name='currentbox',
            name='first_of_class',
            field=models.BooleanField(default=False),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name='currentbox',
            name='size_mm',
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name='currentbox',
            name='size_px',
            field=models.FloatField(default=0),
            preserve_default=False,
        ),
        migrations.RunSQL([COPY_TO_BOXES, RECORD_EDITS], migrations.RunSQL.noop),
        migrations.AddIndex(
            model_name='currentbox',
            index=models.Index(condition=models.Q(('binned', False)), fields=['defect_class', 'size_px', 'film', 'id', 'binned'], name='boxes_by_px'),
        ),
        migrations.AddIndex(
            model_name='currentbox',
            index=models.Index(condition=models.Q(('binned', False)), fields=['defect_class', 'size_mm', 'film', 'id', 'binned'], name='boxes_by_mm'),
        ),
        migrations.AddIndex(
            model_name='currentbox',
            index=models.Index(condition=models.Q(('first_of_class', True)), fields=['defect_class', 'film', 'binned', 'first_of_class'], name='boxes_first_of_class'),
        ),
        migrations.AddIndex(
            model_name='currentbox',
            index=models.Index(condition=models.Q(('uncertain', True)), fields=['defect_class', 'film', 'binned', 'uncertain'], name='boxes_uncertain'),
        ),
        migrations.AddIndex(
            model_name='film',
            index=models.Index(fields=['project', 'name', 'id', 'binned_at', 'is_read', 'state', 'assignee', 'split', 'outside_count', 'weld'], name='films_by_name'),
        ),
        migrations.AddIndex(
            model_name='film',
            index=models.Index(fields=['project', '-teaching_value', 'name', 'id', 'binned_at', 'is_read', 'state', 'assignee', 'split', 'outside_count', 'weld'], name='films_by_teaching'),
        ),
        migrations.AddIndex(
            model_name='film',
            index=models.Index(fields=['project', 'assignee', 'state', 'binned_at', 'is_read', 'label_count'], name='films_by_assignee'),
        ),
        migrations.AddIndex(
            model_name='film',
            index=models.Index(fields=['project', 'group', 'binned_at', 'split', 'is_read', 'assisted', 'weld'], name='films_by_group'),
        ),
        migrations.AddIndex(
            model_name='snapshotfilm',
            index=models.Index(fields=['snapshot', 'split', 'name', 'film'], name='entries_by_split'),
        ),
        migrations.AddIndex(
            model_name='editedfilm',
            index=models.Index(fields=['project', 'author', 'binned', 'film'], name='edits_by_author'),
        ),
        migrations.AddConstraint(
            model_name='editedfilm',
            constraint=models.UniqueConstraint(fields=('film', 'author'), name='editor_once'),
        ),
    ]
