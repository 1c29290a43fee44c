from django.db import migrations

UNITS = ["hourly", "daily", "weekly", "monthly", "quarterly", "semi_annually", "annually"]


def seed(apps, schema_editor):
    for order, code in enumerate(UNITS, 1):
        apps.get_model("recurrence", "Frequency").objects.get_or_create(code=code, defaults={"order": order})


class Migration(migrations.Migration):
    dependencies = [("recurrence", "0001_initial")]
    operations = [migrations.RunPython(seed, migrations.RunPython.noop)]
