import django.db.models.deletion
from django.db import migrations, models

import core.tenancy.identity


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("compliance_site", "0001_initial"),
        ("core", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="chain",
            name="project",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="chain", to="core.project"
            ),
        ),
        migrations.AddField(
            model_name="chain",
            name="tenant",
            field=models.ForeignKey(
                default=core.tenancy.identity.current_tenant_id,
                editable=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="core.tenant",
            ),
        ),
        migrations.AddField(
            model_name="seal",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="core.project",
                verbose_name="project",
            ),
        ),
        migrations.AddField(
            model_name="seal",
            name="tenant",
            field=models.ForeignKey(
                default=core.tenancy.identity.current_tenant_id,
                editable=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="core.tenant",
            ),
        ),
        migrations.AddConstraint(
            model_name="seal",
            constraint=models.UniqueConstraint(fields=("project", "position"), name="one_link"),
        ),
    ]
