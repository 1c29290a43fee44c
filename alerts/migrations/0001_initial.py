import uuid

import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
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
            ],
            options={
                "ordering": ["id"],
            },
        ),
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
            ],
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
            ],
            options={
                "ordering": ["id"],
            },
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
            ],
            options={
                "verbose_name": "notification record",
                "verbose_name_plural": "notification records",
            },
        ),
    ]
