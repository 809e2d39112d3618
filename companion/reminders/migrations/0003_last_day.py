from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("reminders", "0002_one_look_a_day")]

    operations = [
        migrations.AddField(model_name="reminder", name="ends_on", field=models.DateField(blank=True, null=True)),
    ]
