from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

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
            ],
            options={
                "verbose_name": "sealed record",
                "verbose_name_plural": "sealed records",
            },
        ),
    ]
