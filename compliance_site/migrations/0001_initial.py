import django.db.models.deletion
from django.db import migrations, models

import core.tenancy.identity


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Chain",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("length", models.PositiveBigIntegerField(default=0)),
                ("head", models.CharField(max_length=64)),
                ("sealed_at", models.DateTimeField(null=True)),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="chain", to="core.project"
                    ),
                ),
                (
                    "tenant",
                    models.ForeignKey(
                        default=core.tenancy.identity.current_tenant_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.tenant",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "base_manager_name": "objects",
            },
        ),
        migrations.CreateModel(
            name="Seal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveBigIntegerField(verbose_name="place in the chain")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("attempt", "Delivery attempt"),
                            ("acknowledgement", "Acknowledgement"),
                            ("round", "Round"),
                            ("evidence", "Evidence"),
                            ("run", "Scan"),
                            ("triage", "Triage"),
                            ("case_event", "Case event"),
                            ("change", "Change of settings"),
                        ],
                        max_length=20,
                        verbose_name="kind",
                    ),
                ),
                ("record", models.UUIDField(unique=True, verbose_name="record")),
                ("at", models.DateTimeField(verbose_name="happened")),
                ("sealed_at", models.DateTimeField(verbose_name="sealed")),
                ("digest", models.CharField(max_length=64, verbose_name="record's SHA-256")),
                ("hash", models.CharField(max_length=64, verbose_name="chain's hash")),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.project",
                        verbose_name="project",
                    ),
                ),
                (
                    "tenant",
                    models.ForeignKey(
                        default=core.tenancy.identity.current_tenant_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.tenant",
                    ),
                ),
            ],
            options={
                "verbose_name": "sealed record",
                "verbose_name_plural": "sealed records",
                "constraints": [models.UniqueConstraint(fields=("project", "position"), name="one_link")],
            },
        ),
    ]
