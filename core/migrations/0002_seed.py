from django.db import migrations
from django.utils.translation import gettext_noop

ROLES = {
    "vulnerability-contact": gettext_noop("Vulnerability contact"),
    "manufacturer": gettext_noop("Manufacturer"),
    "authorised-representative": gettext_noop("Authorised representative"),
    "importer": gettext_noop("Importer"),
    "distributor": gettext_noop("Distributor"),
    "supplier": gettext_noop("Supplier"),
    "assessor": gettext_noop("Assessor"),
}


def seed(apps, schema_editor):
    for key, name in ROLES.items():
        apps.get_model("core", "PartyRole").objects.get_or_create(key=key, defaults={"name": name})


class Migration(migrations.Migration):
    dependencies = [("core", "0001_initial")]
    operations = [migrations.RunPython(seed, migrations.RunPython.noop)]
