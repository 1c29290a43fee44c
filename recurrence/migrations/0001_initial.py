import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import core.tenancy.identity
import core.tenancy.zones
import recurrence.models.calendars


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0001_initial"),
        ("scans", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Frequency",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "code",
                    models.CharField(
                        choices=[
                            ("hourly", "Hourly"),
                            ("daily", "Daily"),
                            ("weekly", "Weekly"),
                            ("monthly", "Monthly"),
                            ("quarterly", "Quarterly"),
                            ("semi_annually", "Every half year"),
                            ("annually", "Yearly"),
                        ],
                        max_length=20,
                        unique=True,
                        verbose_name="unit",
                    ),
                ),
                ("order", models.PositiveSmallIntegerField(verbose_name="order")),
                ("enabled", models.BooleanField(default=True, verbose_name="offered")),
            ],
            options={
                "verbose_name": "frequency",
                "verbose_name_plural": "frequencies",
                "ordering": ["order", "pk"],
            },
        ),
        migrations.CreateModel(
            name="CalendarKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "secret",
                    models.CharField(
                        default=recurrence.models.calendars.new_secret, max_length=64, unique=True
                    ),
                ),
                (
                    "membership",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="calendar_key",
                        to="core.membership",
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
            name="Job",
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
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("general", "General"),
                            ("questionnaire", "Questionnaire"),
                            ("scan", "Scan"),
                        ],
                        default="general",
                        max_length=15,
                        verbose_name="kind",
                    ),
                ),
                ("description", models.TextField(blank=True, max_length=20000, verbose_name="instructions")),
                (
                    "hours_allowed",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="Assignees are nudged before the time is up, and managers are told once it is.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(8760),
                        ],
                        verbose_name="hours allowed per round",
                    ),
                ),
                (
                    "completes_itself",
                    models.BooleanField(
                        default=False,
                        help_text="When a scan is done and not partial.",
                        verbose_name="completes itself",
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                ("repeats", models.BooleanField(default=False, editable=False)),
                (
                    "unit",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("hourly", "Hourly"),
                            ("daily", "Daily"),
                            ("weekly", "Weekly"),
                            ("monthly", "Monthly"),
                            ("quarterly", "Quarterly"),
                            ("semi_annually", "Every half year"),
                            ("annually", "Yearly"),
                        ],
                        editable=False,
                        max_length=20,
                    ),
                ),
                ("interval", models.PositiveIntegerField(default=1, editable=False)),
                ("anchor", models.CharField(blank=True, editable=False, max_length=32)),
                ("time_zone", models.CharField(blank=True, editable=False, max_length=64)),
                ("auto_execute", models.BooleanField(default=False, editable=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Waiting for another job"),
                            ("processing", "In progress"),
                            ("completed", "Completed"),
                        ],
                        default="processing",
                        editable=False,
                        max_length=10,
                        verbose_name="status",
                    ),
                ),
                ("run_count", models.PositiveIntegerField(default=0, editable=False)),
                ("next_due_at", models.DateTimeField(editable=False, null=True, verbose_name="next due")),
                ("last_run_at", models.DateTimeField(editable=False, null=True)),
                ("overdue_at", models.DateTimeField(editable=False, null=True)),
                ("error", models.TextField(blank=True, editable=False, verbose_name="error")),
                (
                    "assignees",
                    models.ManyToManyField(
                        blank=True, related_name="jobs", to="core.participant", verbose_name="assignees"
                    ),
                ),
                (
                    "audit",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="jobs",
                        to="core.audit",
                        verbose_name="audit",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="jobs",
                        to="core.project",
                        verbose_name="project",
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="jobs",
                        to="scans.target",
                        verbose_name="target",
                    ),
                ),
                (
                    "tenant",
                    models.ForeignKey(
                        db_index=False,
                        default=core.tenancy.identity.current_tenant_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.tenant",
                    ),
                ),
                (
                    "upstream",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="downstream",
                        to="recurrence.job",
                        verbose_name="waits for",
                    ),
                ),
            ],
            options={
                "verbose_name": "job",
                "verbose_name_plural": "jobs",
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("text", models.TextField(verbose_name="question")),
                ("position", models.PositiveSmallIntegerField(null=True)),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="questions",
                        to="recurrence.job",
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
                "ordering": ["position", "id"],
            },
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("sealed", models.BooleanField(db_default=False, default=False, editable=False)),
                ("number", models.PositiveIntegerField(verbose_name="round")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("open", "In progress"),
                            ("completed", "Completed"),
                            ("missed", "Missed"),
                            ("rolled_over", "Rolled over"),
                        ],
                        db_default="open",
                        max_length=12,
                        verbose_name="status",
                    ),
                ),
                ("due_at", models.DateTimeField(verbose_name="due")),
                ("started_at", models.DateTimeField(verbose_name="started")),
                ("skipped", models.PositiveIntegerField(db_default=0, verbose_name="periods skipped")),
                ("deadline", models.DateTimeField(null=True, verbose_name="deadline")),
                ("nudge_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True, verbose_name="finished")),
                (
                    "completed_by",
                    models.CharField(db_default="", max_length=254, verbose_name="completed by"),
                ),
                (
                    "job",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rounds",
                        to="recurrence.job",
                        verbose_name="job",
                    ),
                ),
                (
                    "tenant",
                    models.ForeignKey(
                        db_constraint=False,
                        default=core.tenancy.identity.current_tenant_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.tenant",
                    ),
                ),
            ],
            options={
                "verbose_name": "round",
                "verbose_name_plural": "rounds",
            },
        ),
        migrations.CreateModel(
            name="Evidence",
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
                        choices=[("file", "File"), ("link", "Link"), ("note", "Note")],
                        max_length=4,
                        verbose_name="kind",
                    ),
                ),
                ("file", models.FileField(blank=True, max_length=255, upload_to="")),
                ("file_name", models.CharField(blank=True, max_length=255, verbose_name="file name")),
                ("sha256", models.CharField(blank=True, max_length=64, verbose_name="SHA-256")),
                ("size", models.PositiveBigIntegerField(blank=True, null=True, verbose_name="size")),
                (
                    "url",
                    models.URLField(
                        blank=True,
                        max_length=2000,
                        validators=[django.core.validators.URLValidator(["http", "https"])],
                        verbose_name="link",
                    ),
                ),
                ("note", models.TextField(blank=True, max_length=20000, verbose_name="note")),
                ("added_by", models.CharField(blank=True, max_length=254, verbose_name="added by")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="added")),
                (
                    "supersedes",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="superseded_by",
                        to="recurrence.evidence",
                        verbose_name="supersedes",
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
                    "round",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="evidence",
                        to="recurrence.round",
                        verbose_name="round",
                    ),
                ),
            ],
            options={
                "verbose_name": "evidence",
                "verbose_name_plural": "evidence",
            },
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField(verbose_name="answer")),
                ("carried_over", models.BooleanField(default=False, verbose_name="carried over")),
                ("answered_by", models.CharField(blank=True, max_length=254)),
                ("answered_at", models.DateTimeField(default=django.utils.timezone.now)),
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
                    "question",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answers",
                        to="recurrence.question",
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answers",
                        to="recurrence.round",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="RoundRun",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="run_links",
                        to="recurrence.round",
                    ),
                ),
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="round_link", to="scans.run"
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
            name="Schedule",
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
                (
                    "cron",
                    models.CharField(
                        help_text="Minute, hour, day, month and weekday. “0 2 * * 1” is Mondays at 02:00.",
                        max_length=200,
                        verbose_name="cron expression",
                    ),
                ),
                (
                    "time_zone",
                    models.CharField(
                        blank=True,
                        max_length=64,
                        validators=[core.tenancy.zones.validate_zone],
                        verbose_name="time zone",
                    ),
                ),
                ("enabled", models.BooleanField(default=True, verbose_name="switched on")),
                (
                    "selector",
                    models.CharField(
                        choices=[
                            ("all", "All targets"),
                            ("project", "A project's targets"),
                            ("tag", "Targets with a tag"),
                            ("explicit", "Chosen targets"),
                        ],
                        default="all",
                        max_length=10,
                        verbose_name="what to scan",
                    ),
                ),
                ("tag", models.CharField(blank=True, max_length=100, verbose_name="tag")),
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
                        help_text="Shapes the report and the fixes, never who is alerted.",
                        max_length=10,
                        verbose_name="threshold",
                    ),
                ),
                (
                    "interval_value",
                    models.PositiveIntegerField(
                        default=0,
                        help_text="From the last start. 0 is none.",
                        validators=[django.core.validators.MaxValueValidator(100000)],
                        verbose_name="minimum interval",
                    ),
                ),
                (
                    "interval_unit",
                    models.CharField(
                        choices=[("minutes", "minutes"), ("hours", "hours"), ("days", "days")],
                        default="hours",
                        max_length=10,
                        verbose_name="unit",
                    ),
                ),
                ("tool_intervals", models.JSONField(blank=True, default=dict)),
                (
                    "next_run_at",
                    models.DateTimeField(db_index=True, editable=False, null=True, verbose_name="next run"),
                ),
                ("last_run_at", models.DateTimeField(editable=False, null=True, verbose_name="last run")),
                (
                    "last_success_at",
                    models.DateTimeField(editable=False, null=True, verbose_name="last success"),
                ),
                (
                    "notify",
                    models.ManyToManyField(
                        blank=True, related_name="+", to="core.membership", verbose_name="mail the summary to"
                    ),
                ),
                (
                    "scope",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="core.project",
                        verbose_name="project",
                    ),
                ),
                (
                    "targets",
                    models.ManyToManyField(
                        blank=True, related_name="+", to="scans.target", verbose_name="targets"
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
                "verbose_name": "schedule",
                "verbose_name_plural": "schedules",
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Firing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("due_at", models.DateTimeField(null=True)),
                ("fired_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("forced", models.BooleanField(default=False)),
                (
                    "result",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("completed", "Completed"),
                            ("completed_with_failures", "Completed with failures"),
                            ("failed", "Could not start"),
                            ("skipped_concurrent", "Skipped: the last batch was still running"),
                            ("skipped_interval", "Skipped: inside the minimum interval"),
                        ],
                        max_length=30,
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("left_out", models.PositiveIntegerField(default=0)),
                (
                    "batch",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="firing",
                        to="scans.batch",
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
                    "schedule",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="firings",
                        to="recurrence.schedule",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("next_due_at__isnull", False)), fields=["next_due_at"], name="job_due"
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("audit__isnull", False)), fields=["audit"], name="job_audit"
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("upstream__isnull", False)), fields=["upstream"], name="job_upstream"
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("error", ""), _negated=True), fields=["tenant"], name="job_set_aside"
            ),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(fields=("tenant", "key"), name="recurrence_job_key"),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(
                condition=models.Q(("target__isnull", False)), fields=("target",), name="one_job_per_target"
            ),
        ),
        migrations.AddIndex(
            model_name="round",
            index=models.Index(
                condition=models.Q(("finished_at__isnull", False), ("sealed", False)),
                fields=["id"],
                name="round_unsealed",
            ),
        ),
        migrations.AddIndex(
            model_name="round",
            index=models.Index(
                condition=models.Q(("nudge_at__isnull", False)), fields=["nudge_at"], name="round_to_nudge"
            ),
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.UniqueConstraint(fields=("job", "number"), name="one_round"),
        ),
        migrations.AddIndex(
            model_name="evidence",
            index=models.Index(
                condition=models.Q(("sealed", False)), fields=["id"], name="evidence_unsealed"
            ),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.UniqueConstraint(fields=("round", "question"), name="one_answer"),
        ),
        migrations.AddConstraint(
            model_name="schedule",
            constraint=models.UniqueConstraint(fields=("tenant", "key"), name="recurrence_schedule_key"),
        ),
        migrations.AddIndex(
            model_name="firing",
            index=models.Index(
                condition=models.Q(("result", "running")), fields=["id"], name="firing_running"
            ),
        ),
        migrations.AddConstraint(
            model_name="firing",
            constraint=models.UniqueConstraint(fields=("schedule", "due_at"), name="one_firing"),
        ),
    ]
