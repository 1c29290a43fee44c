import uuid

import django.db.models.deletion
import django.db.models.expressions
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import core.tenancy.identity


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Feed",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("lease", models.UUIDField(editable=False, null=True)),
                ("tries", models.PositiveIntegerField(db_default=0, default=0, editable=False)),
                ("name", models.CharField(max_length=40, unique=True, verbose_name="name")),
                ("available_at", models.DateTimeField(editable=False, null=True)),
                ("wanted_at", models.DateTimeField(null=True, verbose_name="in use since")),
                ("last_success_at", models.DateTimeField(null=True, verbose_name="last synced")),
                ("as_of", models.DateTimeField(null=True, verbose_name="date of the data")),
                ("first_load", models.PositiveIntegerField(null=True)),
                ("failure", models.JSONField(null=True)),
                ("skipped", models.JSONField(default=list)),
                ("fingerprint", models.CharField(blank=True, max_length=64)),
                ("reconciled_at", models.DateTimeField(null=True)),
                ("cursor", models.DateTimeField(null=True)),
                ("recent", models.JSONField(default=dict)),
            ],
            options={
                "verbose_name": "advisory feed",
                "verbose_name_plural": "advisory feeds",
            },
        ),
        migrations.CreateModel(
            name="FeedLoad",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.UUIDField(default=uuid.uuid4)),
                ("number", models.PositiveIntegerField(null=True, unique=True)),
                ("feed", models.CharField(max_length=40)),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="KevEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("cve", models.CharField(max_length=30, unique=True)),
                ("listed", models.BooleanField(default=True)),
                ("load", models.PositiveIntegerField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="TouchedPackage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("package", models.TextField(unique=True)),
                ("load", models.PositiveIntegerField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Advisory",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("ecosystem", models.CharField(max_length=40)),
                ("osv_id", models.TextField()),
                ("digest", models.CharField(max_length=32)),
                ("aliases", models.JSONField()),
                ("upstream", models.JSONField()),
                ("summary", models.TextField()),
                ("severity", models.CharField(max_length=10)),
                ("load", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="scans.feedload")),
            ],
        ),
        migrations.CreateModel(
            name="Finding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("main_id", models.CharField(max_length=200, verbose_name="vulnerability")),
                ("ids", models.JSONField(default=list, verbose_name="ids")),
                ("upstream", models.JSONField(default=list)),
                ("package_key", models.CharField(max_length=520)),
                ("package", models.CharField(max_length=500, verbose_name="package")),
                ("line", models.PositiveIntegerField(null=True, verbose_name="line")),
                ("versions", models.JSONField(default=list, verbose_name="versions")),
                ("summary", models.TextField(blank=True, verbose_name="summary")),
                ("affected_range", models.TextField(blank=True, verbose_name="affected range")),
                ("fixed_version", models.CharField(blank=True, max_length=200, verbose_name="fixed in")),
                (
                    "severity",
                    models.CharField(
                        choices=[
                            ("critical", "Critical"),
                            ("high", "High"),
                            ("medium", "Medium"),
                            ("low", "Low"),
                            ("none", "None"),
                            ("unknown", "Unknown"),
                        ],
                        max_length=10,
                        verbose_name="severity",
                    ),
                ),
                ("exploited", models.BooleanField(default=False, verbose_name="exploited")),
                ("notice", models.BooleanField(default=False, verbose_name="notice")),
                (
                    "state",
                    models.CharField(
                        choices=[("open", "Open"), ("fixed", "Fixed"), ("withdrawn", "Withdrawn")],
                        default="open",
                        max_length=10,
                        verbose_name="state",
                    ),
                ),
                ("found_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="found")),
                ("closed_at", models.DateTimeField(null=True, verbose_name="closed")),
                ("sightings", models.JSONField(default=list)),
                (
                    "rank",
                    models.GeneratedField(
                        db_persist=True,
                        expression=django.db.models.expressions.CombinedExpression(
                            models.Case(
                                models.When(severity="unknown", then=0),
                                models.When(severity="none", then=1),
                                models.When(severity="low", then=2),
                                models.When(severity="medium", then=3),
                                models.When(severity="high", then=4),
                                models.When(severity="critical", then=5),
                            ),
                            "+",
                            models.Case(models.When(exploited=True, then=10), default=0),
                        ),
                        output_field=models.IntegerField(),
                    ),
                ),
                ("changed_in", models.BigIntegerField(null=True)),
                (
                    "verdict",
                    models.CharField(
                        blank=True,
                        choices=[("not_affected", "Not affected"), ("accepted", "Risk accepted")],
                        max_length=15,
                        verbose_name="triage",
                    ),
                ),
                ("verdict_expires_at", models.DateTimeField(null=True, verbose_name="triage expires")),
                ("announced_severity", models.CharField(blank=True, max_length=10)),
                ("announced_exploited", models.BooleanField(default=False)),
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
                "verbose_name": "finding",
                "verbose_name_plural": "findings",
            },
        ),
        migrations.CreateModel(
            name="Inventory",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64)),
                ("data", models.BinaryField()),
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
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("sealed", models.BooleanField(db_default=False, default=False, editable=False)),
                (
                    "available_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False, null=True),
                ),
                ("lease", models.UUIDField(editable=False, null=True)),
                ("tries", models.PositiveIntegerField(db_default=0, default=0, editable=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="pending",
                        max_length=10,
                        verbose_name="status",
                    ),
                ),
                (
                    "trigger",
                    models.CharField(
                        choices=[
                            ("manual", "By hand"),
                            ("upload", "Upload"),
                            ("job", "Automatic: job came due"),
                            ("schedule", "Automatic: schedule"),
                            ("advisory", "Automatic: advisories changed"),
                        ],
                        max_length=10,
                        verbose_name="trigger",
                    ),
                ),
                (
                    "mode",
                    models.CharField(
                        choices=[
                            ("report-only", "Report only"),
                            ("fix", "Propose fixes"),
                            ("fix-and-pr", "Propose fixes and open a pull request"),
                        ],
                        default="report-only",
                        max_length=15,
                        verbose_name="mode",
                    ),
                ),
                (
                    "threshold",
                    models.CharField(
                        choices=[
                            ("critical", "Critical only"),
                            ("high", "High and above"),
                            ("medium", "Medium and above"),
                            ("all", "Every severity"),
                        ],
                        default="high",
                        max_length=10,
                        verbose_name="threshold",
                    ),
                ),
                ("tool", models.CharField(max_length=50, verbose_name="tool")),
                ("request", models.CharField(editable=False, max_length=100, null=True)),
                ("priority", models.PositiveSmallIntegerField(default=0, editable=False)),
                ("commit", models.CharField(blank=True, max_length=64, verbose_name="commit")),
                ("source_name", models.CharField(blank=True, max_length=720, verbose_name="source")),
                ("source_at", models.DateTimeField(editable=False, null=True)),
                ("load", models.PositiveIntegerField(default=0, editable=False)),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="queued"),
                ),
                ("started_at", models.DateTimeField(null=True, verbose_name="started")),
                ("finished_at", models.DateTimeField(null=True, verbose_name="finished")),
                ("overtaken", models.BooleanField(default=False)),
                ("advisories_at", models.DateTimeField(null=True, verbose_name="advisories as of")),
                ("checked", models.PositiveIntegerField(default=0, verbose_name="checked")),
                ("unchecked", models.PositiveIntegerField(default=0, verbose_name="not checked")),
                ("partial", models.BooleanField(default=False, verbose_name="partial")),
                ("failure", models.JSONField(null=True)),
                ("problems", models.JSONField(default=list)),
                ("critical_count", models.PositiveIntegerField(default=0)),
                ("high_count", models.PositiveIntegerField(default=0)),
                ("medium_count", models.PositiveIntegerField(default=0)),
                ("low_count", models.PositiveIntegerField(default=0)),
                ("none_count", models.PositiveIntegerField(default=0)),
                ("unknown_count", models.PositiveIntegerField(default=0)),
                (
                    "pull_request_url",
                    models.URLField(blank=True, max_length=500, verbose_name="pull request"),
                ),
                (
                    "inventory",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="scans.inventory",
                    ),
                ),
                (
                    "previous",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="scans.run",
                    ),
                ),
                (
                    "requested_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="asked by",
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
                "verbose_name": "scan",
                "verbose_name_plural": "scans",
            },
        ),
        migrations.CreateModel(
            name="Fix",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("path", models.TextField(verbose_name="file")),
                ("package", models.CharField(max_length=500, verbose_name="package")),
                ("version", models.CharField(max_length=500, verbose_name="version")),
                ("upgrade", models.CharField(blank=True, max_length=500, verbose_name="upgrade to")),
                ("ids", models.JSONField(default=list, verbose_name="ids")),
                ("patch", models.TextField(blank=True, verbose_name="patch")),
                ("command", models.TextField(blank=True, verbose_name="command")),
                ("fixed_count", models.PositiveIntegerField(default=0, verbose_name="findings fixed")),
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
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="fixes", to="scans.run"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="FindingEvent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("new", "New"),
                            ("raised", "Raised"),
                            ("returned", "Returned"),
                            ("exploited", "Newly exploited"),
                            ("fixed", "Fixed"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "finding",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="events", to="scans.finding"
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
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="events", to="scans.run"
                    ),
                ),
            ],
            options={
                "abstract": False,
                "base_manager_name": "objects",
            },
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                (
                    "source",
                    models.CharField(
                        choices=[("manual", "By hand"), ("schedule", "Schedule")],
                        max_length=10,
                        verbose_name="source",
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=200, verbose_name="name")),
                (
                    "mode",
                    models.CharField(
                        choices=[
                            ("report-only", "Report only"),
                            ("fix", "Propose fixes"),
                            ("fix-and-pr", "Propose fixes and open a pull request"),
                        ],
                        default="report-only",
                        max_length=15,
                        verbose_name="mode",
                    ),
                ),
                (
                    "threshold",
                    models.CharField(
                        choices=[
                            ("critical", "Critical only"),
                            ("high", "High and above"),
                            ("medium", "Medium and above"),
                            ("all", "Every severity"),
                        ],
                        default="high",
                        max_length=10,
                        verbose_name="threshold",
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="started"),
                ),
                (
                    "requested_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="asked by",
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
                ("runs", models.ManyToManyField(related_name="batches", to="scans.run")),
            ],
            options={
                "verbose_name": "batch",
                "verbose_name_plural": "batches",
            },
        ),
        migrations.CreateModel(
            name="StoredComponent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("package", models.CharField(max_length=400)),
                ("version", models.CharField(max_length=200)),
                ("name", models.CharField(max_length=500)),
                (
                    "tenant",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        default=core.tenancy.identity.current_tenant_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.tenant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, verbose_name="name")),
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
        ),
        migrations.CreateModel(
            name="Target",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                (
                    "key",
                    models.CharField(
                        blank=True,
                        help_text="For files and commands. Made from the name if left empty.",
                        max_length=100,
                        verbose_name="key",
                    ),
                ),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                ("tool", models.CharField(default="builtin", max_length=50, verbose_name="tool")),
                ("git_url", models.CharField(blank=True, max_length=500, verbose_name="git URL")),
                ("git_branch", models.CharField(blank=True, max_length=200, verbose_name="branch")),
                ("label", models.CharField(blank=True, editable=False, max_length=200)),
                ("watched_load", models.PositiveIntegerField(db_index=True, editable=False, null=True)),
                ("recipients_changed", models.BooleanField(default=False, editable=False)),
                (
                    "credential",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.credential",
                        verbose_name="credential",
                    ),
                ),
                (
                    "last_run",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="scans.run",
                    ),
                ),
                (
                    "listing",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="scans.inventory",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="targets",
                        to="core.project",
                        verbose_name="project",
                    ),
                ),
                (
                    "source_run",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="scans.run",
                    ),
                ),
                (
                    "tags",
                    models.ManyToManyField(
                        blank=True, related_name="targets", to="scans.tag", verbose_name="tags"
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
                "verbose_name": "target",
                "verbose_name_plural": "targets",
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="run",
            name="target",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="runs",
                to="scans.target",
                verbose_name="target",
            ),
        ),
        migrations.CreateModel(
            name="Recipient",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "party_role",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.partyrole",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.project"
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
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="recipients",
                        to="scans.target",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="inventory",
            name="target",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="scans.target",
            ),
        ),
        migrations.CreateModel(
            name="Holding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "tenant",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        default=core.tenancy.identity.current_tenant_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.tenant",
                    ),
                ),
                (
                    "component",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="holdings",
                        to="scans.storedcomponent",
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="holdings",
                        to="scans.target",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="finding",
            name="target",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="findings",
                to="scans.target",
                verbose_name="target",
            ),
        ),
        migrations.CreateModel(
            name="Triage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("sealed", models.BooleanField(db_default=False, default=False, editable=False)),
                ("ids", models.JSONField(verbose_name="ids")),
                ("package_key", models.CharField(max_length=520)),
                ("package", models.CharField(max_length=500, verbose_name="package")),
                ("version", models.CharField(blank=True, max_length=500, verbose_name="version")),
                (
                    "verdict",
                    models.CharField(
                        blank=True,
                        choices=[("not_affected", "Not affected"), ("accepted", "Risk accepted")],
                        max_length=15,
                        verbose_name="triage",
                    ),
                ),
                ("reason", models.TextField(blank=True, verbose_name="reason")),
                ("expires_at", models.DateTimeField(null=True, verbose_name="expires")),
                ("exploited", models.BooleanField(default=False)),
                ("by", models.CharField(blank=True, max_length=254, verbose_name="decided by")),
                ("document", models.CharField(blank=True, max_length=255, verbose_name="VEX document")),
                ("at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="decided")),
                (
                    "target",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="triage",
                        to="scans.target",
                        verbose_name="target",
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
                "verbose_name": "triage",
                "verbose_name_plural": "triage",
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("name", models.CharField(max_length=255, verbose_name="file name")),
                ("file", models.FileField(max_length=255, upload_to="")),
                ("sha256", models.CharField(max_length=64, verbose_name="SHA-256")),
                ("size", models.PositiveBigIntegerField(verbose_name="size")),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="uploaded"),
                ),
                ("unreadable", models.BooleanField(default=False)),
                (
                    "target",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="uploads", to="scans.target"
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
            },
        ),
        migrations.AddField(
            model_name="target",
            name="upload",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="scans.upload",
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="upload",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="runs", to="scans.upload"
            ),
        ),
        migrations.CreateModel(
            name="AdvisoryName",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                (
                    "advisory",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="names", to="scans.advisory"
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["name"], name="scans_advis_name_551131_idx")],
            },
        ),
        migrations.CreateModel(
            name="AffectedPackage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("package", models.TextField()),
                ("entries", models.TextField()),
                (
                    "advisory",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="scans.advisory"),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["package"], name="scans_affec_package_d0d685_idx")],
            },
        ),
        migrations.AddIndex(
            model_name="advisory",
            index=models.Index(fields=["ecosystem", "osv_id"], name="scans_advis_ecosyst_d691d8_idx"),
        ),
        migrations.AddConstraint(
            model_name="storedcomponent",
            constraint=models.UniqueConstraint(fields=("package", "version", "tenant"), name="one_component"),
        ),
        migrations.AddConstraint(
            model_name="tag",
            constraint=models.UniqueConstraint(fields=("tenant", "name"), name="one_tag"),
        ),
        migrations.AddConstraint(
            model_name="inventory",
            constraint=models.UniqueConstraint(fields=("target", "digest"), name="one_inventory"),
        ),
        migrations.AddConstraint(
            model_name="holding",
            constraint=models.UniqueConstraint(fields=("component", "target"), name="one_holding"),
        ),
        migrations.AddIndex(
            model_name="finding",
            index=models.Index(fields=["tenant", "-rank", "-id", "state"], name="finding_worst_first"),
        ),
        migrations.AddIndex(
            model_name="finding",
            index=models.Index(
                condition=models.Q(("verdict_expires_at__isnull", False)),
                fields=["verdict_expires_at"],
                name="finding_triage_expiry",
            ),
        ),
        migrations.AddIndex(
            model_name="triage",
            index=models.Index(condition=models.Q(("sealed", False)), fields=["id"], name="triage_unsealed"),
        ),
        migrations.AddIndex(
            model_name="target",
            index=models.Index(
                condition=models.Q(("recipients_changed", True)), fields=["id"], name="target_to_brief"
            ),
        ),
        migrations.AddConstraint(
            model_name="target",
            constraint=models.UniqueConstraint(fields=("tenant", "key"), name="scans_target_key"),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                condition=models.Q(("finished_at__isnull", False), ("sealed", False)),
                fields=["id"],
                name="run_unsealed",
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                condition=models.Q(("available_at__isnull", False)),
                fields=["tenant", "priority", "id"],
                name="run_queue",
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                condition=models.Q(("available_at__isnull", False)), fields=["target"], name="run_open"
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                condition=models.Q(("lease__isnull", False)),
                fields=["tenant", "available_at"],
                name="run_held",
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "pending")),
                fields=("target", "request"),
                name="one_waiting_run",
            ),
        ),
    ]
