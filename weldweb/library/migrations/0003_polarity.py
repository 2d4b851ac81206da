from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('library', '0002_class_polarities'),
    ]

    operations = [
        migrations.AddField(
            model_name='librarymodel',
            name='polarity',
            field=models.CharField(choices=[('film', 'Film'), ('inverted', 'Inverted'), ('as_in_file', 'As In File')], default='film', max_length=10),
        ),
    ]
