from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotations', '0004_counting_in_indexes'),
    ]

    operations = [
        migrations.AddIndex(
            model_name='currentbox',
            index=models.Index(condition=models.Q(('size_px__gte', 0), ('binned', False), ('size_px__lt', 8)), fields=['defect_class'], name='boxes_px_0'),
        ),
        migrations.AddIndex(
            model_name='currentbox',
            index=models.Index(condition=models.Q(('size_px__gte', 8), ('binned', False), ('size_px__lt', 16)), fields=['defect_class'], name='boxes_px_1'),
        ),
        migrations.AddIndex(
            model_name='currentbox',
            index=models.Index(condition=models.Q(('size_px__gte', 16), ('binned', False), ('size_px__lt', 32)), fields=['defect_class'], name='boxes_px_2'),
        ),
        migrations.AddIndex(
            model_name='currentbox',
            index=models.Index(condition=models.Q(('size_px__gte', 32), ('binned', False), ('size_px__lt', 64)), fields=['defect_class'], name='boxes_px_3'),
        ),
        migrations.AddIndex(
            model_name='currentbox',
            index=models.Index(condition=models.Q(('size_px__gte', 64), ('binned', False), ('size_px__lt', 128)), fields=['defect_class'], name='boxes_px_4'),
        ),
        migrations.AddIndex(
            model_name='currentbox',
            index=models.Index(condition=models.Q(('size_px__gte', 128), ('binned', False), ('size_px__lt', 256)), fields=['defect_class'], name='boxes_px_5'),
        ),
        migrations.AddIndex(
            model_name='currentbox',
            index=models.Index(condition=models.Q(('size_px__gte', 256), ('binned', False), ('size_px__lt', 512)), fields=['defect_class'], name='boxes_px_6'),
        ),
        migrations.AddIndex(
            model_name='currentbox',
            index=models.Index(condition=models.Q(('size_px__gte', 512), ('binned', False)), fields=['defect_class'], name='boxes_px_7'),
        ),
        migrations.AddIndex(
            model_name='currentbox',
            index=models.Index(condition=models.Q(('size_mm__gte', 0), ('binned', False), ('size_mm__lt', 0.5)), fields=['defect_class'], name='boxes_mm_0'),
        ),
        migrations.AddIndex(
            model_name='currentbox',
            index=models.Index(condition=models.Q(('size_mm__gte', 0.5), ('binned', False), ('size_mm__lt', 1)), fields=['defect_class'], name='boxes_mm_1'),
        ),
        migrations.AddIndex(
            model_name='currentbox',
            index=models.Index(condition=models.Q(('size_mm__gte', 1), ('binned', False), ('size_mm__lt', 2)), fields=['defect_class'], name='boxes_mm_2'),
        ),
        migrations.AddIndex(
            model_name='currentbox',
            index=models.Index(condition=models.Q(('size_mm__gte', 2), ('binned', False), ('size_mm__lt', 4)), fields=['defect_class'], name='boxes_mm_3'),
        ),
        migrations.AddIndex(
            model_name='currentbox',
            index=models.Index(condition=models.Q(('size_mm__gte', 4), ('binned', False), ('size_mm__lt', 8)), fields=['defect_class'], name='boxes_mm_4'),
        ),
        migrations.AddIndex(
            model_name='currentbox',
            index=models.Index(condition=models.Q(('size_mm__gte', 8), ('binned', False), ('size_mm__lt', 16)), fields=['defect_class'], name='boxes_mm_5'),
        ),
        migrations.AddIndex(
            model_name='currentbox',
            index=models.Index(condition=models.Q(('size_mm__gte', 16), ('binned', False), ('size_mm__lt', 32)), fields=['defect_class'], name='boxes_mm_6'),
        ),
        migrations.AddIndex(
            model_name='currentbox',
            index=models.Index(condition=models.Q(('size_mm__gte', 32), ('binned', False)), fields=['defect_class'], name='boxes_mm_7'),
        ),
    ]
