from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("memory", "0003_bound_the_reads_of_memories")]

    # They are worked out again when next needed.
    operations = [
        migrations.RunSQL("UPDATE memory_memory SET contacts = NULL WHERE contacts IS NOT NULL", migrations.RunSQL.noop)
    ]
