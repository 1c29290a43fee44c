import uuid

import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import core.tenancy.identity


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0001_initial"),
        ("scans", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Alert",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("summary", models.BooleanField(default=False)),
                ("finding_ids", models.JSONField()),
                ("facts", models.JSONField()),
                ("exploited", models.BooleanField()),
                ("raised_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("awaited", models.BooleanField()),
                ("acknowledged_at", models.DateTimeField(null=True)),
                ("escalated_at", models.DateTimeField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="core.project"
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="alerts", to="scans.run"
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
        ),
        migrations.CreateModel(
            name="Case",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                (
                    "track",
                    models.CharField(
                        choices=[
                            ("vulnerability", "Actively exploited vulnerability"),
                            ("incident", "Severe incident"),
                        ],
                        default="vulnerability",
                        max_length=15,
                        verbose_name="track",
                    ),
                ),
                ("title", models.CharField(max_length=200, verbose_name="title")),
                (
                    "drill",
                    models.BooleanField(
                        default=False,
                        help_text="An exercise, marked as one everywhere. This cannot be changed later.",
                        verbose_name="drill",
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("reported", "Reported"),
                            ("not_reportable", "Not reportable"),
                        ],
                        default="open",
                        editable=False,
                        max_length=15,
                        verbose_name="status",
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                (
                    "aware_at",
                    models.DateTimeField(
                        help_text="When you became aware of it. The 24 and 72 hours count from here.",
                        verbose_name="time of awareness",
                    ),
                ),
                (
                    "remedy_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="When a fix or a mitigation became available. A vulnerability's final report is due 14 days later.",
                        null=True,
                        verbose_name="remedy available",
                    ),
                ),
                (
                    "users_told_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="affected users told"),
                ),
                (
                    "early_warning_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="early warning filed"),
                ),
                (
                    "early_warning_reference",
                    models.CharField(blank=True, max_length=200, verbose_name="early warning's reference"),
                ),
                (
                    "notified_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="notification filed"),
                ),
                (
                    "notification_reference",
                    models.CharField(blank=True, max_length=200, verbose_name="notification's reference"),
                ),
                (
                    "final_report_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="final report filed"),
                ),
                (
                    "final_report_reference",
                    models.CharField(blank=True, max_length=200, verbose_name="final report's reference"),
                ),
                ("drafts", models.JSONField(blank=True, default=dict)),
                (
                    "not_reportable_reason",
                    models.TextField(blank=True, max_length=20000, verbose_name="why it is not reportable"),
                ),
                (
                    "findings",
                    models.ManyToManyField(
                        blank=True, related_name="cases", to="scans.finding", verbose_name="findings"
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="owner",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="cases",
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
                "verbose_name": "reporting case",
                "verbose_name_plural": "reporting cases",
            },
        ),
        migrations.CreateModel(
            name="CaseEvent",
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
                    "kind",
                    models.CharField(
                        choices=[
                            ("opened", "Opened"),
                            ("changed", "Changed"),
                            ("filed", "Filing recorded"),
                            ("not_reportable", "Ended as not reportable"),
                            ("reopened", "Reopened"),
                        ],
                        max_length=15,
                    ),
                ),
                ("changes", models.JSONField()),
                ("standing", models.JSONField()),
                ("by", models.CharField(max_length=254)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="events", to="alerts.case"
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
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Channel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                (
                    "service",
                    models.CharField(
                        choices=[("webhook", "Signed webhook"), ("apprise", "Chat or SMS (Apprise)")],
                        default="webhook",
                        max_length=10,
                        verbose_name="service",
                    ),
                ),
                ("enabled", models.BooleanField(default=True, verbose_name="enabled")),
                ("destination", models.CharField(editable=False, max_length=255, verbose_name="destination")),
                ("encrypted_url", models.TextField(editable=False)),
                ("encrypted_secret", models.TextField(blank=True, editable=False)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="channels",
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
                "verbose_name": "channel",
                "verbose_name_plural": "channels",
            },
        ),
        migrations.CreateModel(
            name="Notification",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                (
                    "available_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False, null=True),
                ),
                ("lease", models.UUIDField(editable=False, null=True)),
                ("tries", models.PositiveIntegerField(db_default=0, default=0, editable=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("scan_alert", "Finding alert"),
                            ("escalation", "Escalation"),
                            ("case_reminder", "Reporting deadline"),
                            ("support_end", "End of support"),
                            ("job_reminder", "Job reminder"),
                            ("batch_summary", "Batch summary"),
                            ("invitation", "Invitation"),
                            ("test", "Test mail"),
                        ],
                        max_length=20,
                        verbose_name="kind",
                    ),
                ),
                ("occurrence", models.CharField(max_length=100)),
                ("stage", models.CharField(max_length=50, verbose_name="stage")),
                ("recipient_email", models.CharField(max_length=254, verbose_name="recipient")),
                (
                    "address",
                    models.GeneratedField(
                        db_persist=True,
                        expression=django.db.models.functions.text.Lower("recipient_email"),
                        output_field=models.CharField(max_length=254),
                    ),
                ),
                ("recipient_label", models.CharField(max_length=320, verbose_name="name")),
                ("language", models.CharField(max_length=10)),
                ("time_zone", models.CharField(max_length=64)),
                ("facts", models.JSONField(default=dict)),
                ("priority", models.PositiveSmallIntegerField()),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="created"),
                ),
                (
                    "result",
                    models.CharField(
                        choices=[("pending", "Pending"), ("sent", "Sent"), ("failed", "Failed")],
                        db_default="pending",
                        max_length=10,
                        verbose_name="result",
                    ),
                ),
                ("error", models.TextField(db_default="", verbose_name="error")),
                ("subject", models.TextField(db_default="", verbose_name="subject")),
                ("body", models.TextField(db_default="")),
                ("html", models.TextField(db_default="")),
                ("message_id", models.CharField(db_default="", max_length=255, verbose_name="Message-ID")),
                ("sent_at", models.DateTimeField(null=True, verbose_name="sent")),
                ("retry_until", models.DateTimeField(null=True)),
                ("unconfigured", models.BooleanField(db_default=False)),
                (
                    "alert",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="notifications",
                        to="alerts.alert",
                    ),
                ),
                (
                    "original",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="resends",
                        to="alerts.notification",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.project",
                        verbose_name="project",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="notifications",
                        to="scans.run",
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
            ],
            options={
                "verbose_name": "notification record",
                "verbose_name_plural": "notification records",
            },
        ),
        migrations.CreateModel(
            name="Attempt",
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
                    "started_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="started"),
                ),
                ("finished_at", models.DateTimeField(null=True, verbose_name="finished")),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("accepted", "Accepted"),
                            ("deferred", "Deferred"),
                            ("refused", "Refused"),
                            ("unknown", "Unknown"),
                        ],
                        default="unknown",
                        max_length=10,
                        verbose_name="outcome",
                    ),
                ),
                ("reply", models.TextField(blank=True, verbose_name="reply")),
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
                    "notification",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="attempts",
                        to="alerts.notification",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Acknowledgement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("sealed", models.BooleanField(db_default=False, default=False, editable=False)),
                ("by", models.CharField(max_length=254)),
                ("name", models.CharField(max_length=320)),
                (
                    "via",
                    models.CharField(
                        choices=[("link", "Link in the message"), ("admin", "Back office"), ("api", "API")],
                        max_length=10,
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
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
                    "alert",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="acknowledgements",
                        to="alerts.alert",
                    ),
                ),
                (
                    "notification",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="acknowledgements",
                        to="alerts.notification",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddIndex(
            model_name="alert",
            index=models.Index(
                condition=models.Q(("awaited", True)), fields=["raised_at"], name="alert_awaited"
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(condition=models.Q(("status", "open")), fields=["tenant"], name="case_open"),
        ),
        migrations.AddIndex(
            model_name="caseevent",
            index=models.Index(
                condition=models.Q(("sealed", False)), fields=["id"], name="case_event_unsealed"
            ),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(
                condition=models.Q(("available_at__isnull", False)),
                fields=["priority", "tenant", "available_at"],
                name="message_queue",
            ),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(fields=["address", "created_at"], name="message_by_address"),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(
                fields=["tenant", "created_at", "project", "kind", "result"], name="message_newest"
            ),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(
                fields=["tenant", "project", "kind", "result", "created_at"], name="message_counts"
            ),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(
                condition=models.Q(("kind", "job_reminder"), _negated=True),
                fields=["tenant", "created_at", "id", "project", "kind", "result", "address"],
                name="message_listed",
            ),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(
                condition=models.Q(("result", "failed")),
                fields=["tenant", "result", "kind", "created_at", "project"],
                name="message_failed",
            ),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(
                condition=models.Q(("unconfigured", True)), fields=["created_at"], name="message_unconfigured"
            ),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(
                condition=models.Q(("run__isnull", False)), fields=["run"], name="message_by_run"
            ),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(
                condition=models.Q(("alert__isnull", False)), fields=["alert"], name="message_by_alert"
            ),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(
                condition=models.Q(("original__isnull", False)),
                fields=["original"],
                name="message_by_original",
            ),
        ),
        migrations.AddConstraint(
            model_name="notification",
            constraint=models.UniqueConstraint(
                fields=("tenant", "kind", "occurrence", "stage", "address"), name="one_message"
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
        migrations.AddIndex(
            model_name="acknowledgement",
            index=models.Index(
                condition=models.Q(("sealed", False)), fields=["id"], name="acknowledgement_unsealed"
            ),
        ),
        migrations.AddConstraint(
            model_name="acknowledgement",
            constraint=models.UniqueConstraint(fields=("alert", "by"), name="one_acknowledgement"),
        ),
    ]
