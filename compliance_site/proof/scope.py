"""The rows that a pack's report is about."""

from collections.abc import Container, Iterator
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from alerts.models.alerts import Alert
from alerts.models.cases import Case, CaseEvent
from alerts.models.ledger import Kind, Notification
from compliance_site.proof.files import File, evidence_files, mail_file
from compliance_site.proof.periods import Period, paged
from core.models import Project
from core.projects.history import Change
from recurrence.models.evidence import Evidence
from recurrence.models.rounds import Round
from scans.models.runs import Run
from scans.models.triage import Triage
from support_end.models import Stage
from support_end.stages import messages_of


@dataclass(frozen=True)
class Scope:
    project: Project
    period: Period
    held: Container[str]  # the paths in the pack

    def rounds(self) -> QuerySet[Round]:
        """Those under way at any time in the period."""
        lasting = Q(finished_at=None) | self.period.reached_by("finished_at")
        rows = Round.objects.filter(lasting, self.period.not_over_at("started_at"), job__project=self.project)
        return rows.order_by("job__name", "job", "number")

    def alerts(self) -> QuerySet[Alert]:
        return Alert.objects.filter(self.period.holds("raised_at"), project=self.project).order_by(
            "raised_at"
        )

    def cases(self) -> QuerySet[Case]:
        touched = CaseEvent.objects.filter(self.period.reached_by("at")).values("case")
        lasting = Q(status=Case.Status.OPEN) | Q(pk__in=touched)
        rows = Case.objects.filter(lasting, self.period.not_over_at("aware_at"), project=self.project)
        return rows.order_by("drill", "aware_at")

    def runs(self) -> QuerySet[Run]:
        rows = Run.objects.filter(self.period.holds("finished_at"), target__project=self.project)
        return rows.exclude(finished_at=None).order_by("finished_at")

    def triage(self) -> QuerySet[Triage]:
        return Triage.objects.filter(self.period.holds("at"), target__project=self.project).order_by("at")

    def changes(self) -> QuerySet[Change]:
        return Change.objects.filter(self.period.holds("at"), project=self.project).order_by("at")

    def messages(self) -> QuerySet[Notification]:
        return Notification.objects.filter(self.period.holds("created_at")).order_by("created_at", "pk")

    def reminders(self) -> QuerySet[Notification]:
        return self.messages().filter(project=self.project, alert=None).exclude(kind=Kind.SUPPORT_END)

    def support_reminders(self) -> QuerySet[Notification]:
        """A person gets one mail for all their projects, so it may be filed under another."""
        about_ours = messages_of(Stage.objects.filter(version__system__projects=self.project)).values("pk")
        return self.messages().filter(Q(project=self.project) | Q(pk__in=about_ours), kind=Kind.SUPPORT_END)

    def unsealed_files(self) -> Iterator[File]:
        """What the report names, though no record of the period does."""
        yield from map(mail_file, paged(self.support_reminders().exclude(message_id="")))
        for row in paged(Evidence.objects.filter(round__in=self.rounds().values("pk")).order_by("pk")):
            yield from evidence_files(row)
