"""The three filings of a case: what each must state, and where it stands."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from alerts.cases.clocks import Clock


class Track(models.TextChoices):
    VULNERABILITY = "vulnerability", _("Actively exploited vulnerability")
    INCIDENT = "incident", _("Severe incident")


class Stage(models.TextChoices):
    EARLY_WARNING = "early_warning", _("Early warning")
    NOTIFICATION = "notification", pgettext_lazy("filing", "Notification")
    FINAL_REPORT = "final_report", _("Final report")


class State(models.TextChoices):
    NOT_STARTED = "not_started", _("Not started")
    RUNNING = "running", pgettext_lazy("filing", "To be filed")
    OVERDUE = "overdue", _("Overdue")
    FILED = "filed", _("Filed on time")
    FILED_LATE = "filed_late", _("Filed late")
    OVERTAKEN = "overtaken", _("Not filed, but a later stage was")
    NOT_NEEDED = "not_needed", _("Not needed")


# The columns of a case that hold each filing's time and reference.
FILING_COLUMNS = {
    Stage.EARLY_WARNING: ("early_warning_at", "early_warning_reference"),
    Stage.NOTIFICATION: ("notified_at", "notification_reference"),
    Stage.FINAL_REPORT: ("final_report_at", "final_report_reference"),
}

TOPICS = {
    "member_states": _("Member States where the product is available"),
    "malicious": _("Whether a malicious act is suspected"),
    "product": _("The product"),
    "flaw": _("The nature of the flaw and of the exploit"),
    "incident": _("The nature of the incident"),
    "assessment": _("A first assessment"),
    "measures_taken": _("Measures taken"),
    "measures_for_users": _("Measures that users can take"),
    "sensitivity": _("How sensitive this information is"),
    "impact": _("Severity and impact"),
    "attacker": _("The attacker, if known"),
    "remedy": _("The remedy"),
    "cause": _("The likely cause"),
    "mitigation": _("Mitigation, applied and under way"),
}
MEASURES = ("measures_taken", "measures_for_users", "sensitivity")
CONTENTS: dict[str, dict[str, tuple[str, ...]]] = {
    Track.VULNERABILITY: {
        Stage.EARLY_WARNING: ("member_states",),
        Stage.NOTIFICATION: ("product", "flaw", *MEASURES),
        Stage.FINAL_REPORT: ("impact", "attacker", "remedy"),
    },
    Track.INCIDENT: {
        Stage.EARLY_WARNING: ("member_states", "malicious"),
        Stage.NOTIFICATION: ("incident", "assessment", *MEASURES),
        Stage.FINAL_REPORT: ("impact", "cause", "mitigation"),
    },
}
TONES = {State.OVERDUE: "dc-danger", State.FILED: "dc-success", State.FILED_LATE: "dc-warning"}


class Topic(NamedTuple):
    key: str
    label: StrOrPromise
    text: str


@dataclass(frozen=True)
class Filing:
    stage: Stage
    clock: Clock | None
    filed_at: datetime | None
    reference: str
    topics: list[Topic]
    waived: State | None  # why it is no longer owed, though it was not filed

    @property
    def due(self) -> datetime | None:
        return self.clock.due if self.clock else None

    @property
    def owed(self) -> bool:
        return not (self.filed_at or self.waived)

    @property
    def state(self) -> State:
        if self.filed_at:
            return State.FILED_LATE if self.due and self.filed_at > self.due else State.FILED
        if self.waived or not self.due:
            return self.waived or State.NOT_STARTED
        return State.OVERDUE if timezone.now() >= self.due else State.RUNNING

    @property
    def urgency(self) -> str | None:
        return self.clock.urgency(timezone.now()) if self.clock and self.owed else None

    @property
    def tone(self) -> str:
        pressing = {"half": "dc-warning", "nine_tenths": "dc-danger"}
        return TONES.get(self.state) or pressing.get(self.urgency or "", "")

    @property
    def percent_spent(self) -> int:
        return min(100, int(self.clock.spent(timezone.now()) * 100)) if self.clock else 0

    @property
    def headline(self) -> str:
        """The time left while the clock runs, else the state."""
        if not (self.owed and self.due):
            return str(self.state.label)
        # Hours rather than days up to the 72 that the law counts in.
        hours, minutes = divmod(int(abs(self.due - timezone.now()).total_seconds()) // 60, 60)
        if hours < 72:
            span = gettext("%(hours)d h %(minutes)d min") % {"hours": hours, "minutes": minutes}
        else:
            span = gettext("%(days)d days %(hours)d h") % {"days": hours // 24, "hours": hours % 24}
        wording = gettext("%(span)s overdue") if self.state == State.OVERDUE else gettext("%(span)s left")
        return wording % {"span": span}
