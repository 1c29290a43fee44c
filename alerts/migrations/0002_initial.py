import django.db.models.deletion
import django.db.models.functions.text
from django.db import migrations, models

import core.tenancy.identity


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("alerts", "0001_initial"),
        ("core", "0001_initial"),
        ("scans", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="attempt",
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
            model_name="notification",
            name="project",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="core.project",
                verbose_name="project",
            ),
        ),
        migrations.AddField(
            model_name="notification",
            name="run",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="notifications",
                to="scans.run",
            ),
        ),
        migrations.AddField(
            model_name="notification",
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
            model_name="attempt",
            name="notification",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="attempts", to="alerts.notification"
            ),
        ),
        migrations.AddConstraint(
            model_name="notification",
            constraint=models.UniqueConstraint(
                models.F("tenant"),
                models.F("kind"),
                models.F("occurrence"),
                models.F("stage"),
                django.db.models.functions.text.Lower("recipient_email"),
                name="one_message",
            ),
        ),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(
                condition=models.Q(("finished_at__isnull", False), ("sealed", False)),
                fields=["id"],
                name="attempt_unsealed",
            ),
        ),
    ]
