from typing import Any

from django.conf import settings
from django.db import migrations, models
from django.utils import timezone


def add_missing_rows(apps: Any, schema_editor: Any) -> None:
    """The timer now reads these rows alone, so everyone who has agreed to check-ins needs one."""
    willing = apps.get_model(settings.AUTH_USER_MODEL).objects.filter(consents__contains=["checkins"], check_ins=None)
    check_ins = apps.get_model("reminders", "CheckIns")
    check_ins.objects.bulk_create(check_ins(user_id=pk) for pk in willing.values_list("pk", flat=True))


class Migration(migrations.Migration):
    dependencies = [("reminders", "0001_initial")]

    operations = [
        migrations.AlterField(
            model_name="checkins",
            name="next_look_at",
            field=models.DateTimeField(db_index=True, default=timezone.now, null=True),
        ),
        migrations.RunPython(add_missing_rows, migrations.RunPython.noop),
    ]
