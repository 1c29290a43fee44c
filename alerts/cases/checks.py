"""What a case must satisfy before it is saved."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from alerts.cases.stages import CONTENTS, FILING_COLUMNS, Stage
from alerts.models.cases import Case
from core.models import Membership, Project, User
from scans.models.findings import Finding

FILED = [column for column, _reference in FILING_COLUMNS.values()]
TIMES = ["aware_at", "remedy_at", "users_told_at", *FILED]
EARLIEST = datetime(2000, 1, 1, tzinfo=UTC)  # anything before is a slip in the year
MAX_DRAFT = 20_000


def refusal(field: str, cause: str, code: str) -> ValidationError:
    return ValidationError({field: ValidationError(cause, code)})


def possible_owners(project: Project) -> QuerySet[User]:
    able = Q(role=Membership.Role.ADMIN) | Q(
        role=Membership.Role.MEMBER, user__in=project.participants.values("user")
    )
    return User.objects.filter(pk__in=Membership.objects.filter(able).values("user"), is_active=True)


def check_owner(case: Case) -> None:
    if case.owner and not possible_owners(case.project).filter(pk=case.owner.pk).exists():
        raise refusal("owner", _("The owner must be a participant of the project or an admin."), "invalid")


def check_findings(case: Case, findings: Iterable[Finding]) -> None:
    if (
        Finding.objects.filter(pk__in=[row.pk for row in findings])
        .exclude(target__project=case.project)
        .exists()
    ):
        raise refusal("findings", _("Choose findings of the case's own project."), "invalid")


def check_times(case: Case) -> None:
    if errors := dict(faulty_times(case)):
        raise ValidationError(errors)
    for time, reference in FILING_COLUMNS.values():
        if getattr(case, reference) and not getattr(case, time):
            raise refusal(time, _("A filing with a reference needs its time too."), "required")


def faulty_times(case: Case) -> Iterator[tuple[str, ValidationError]]:
    times = {name: time for name in TIMES if (time := getattr(case, name))}
    for name, time in times.items():
        earlier_filings = FILED[: FILED.index(name)] if name in FILED else []
        if time > timezone.now():
            yield name, ValidationError(_("This time is in the future."), "future")
        elif time < EARLIEST:
            yield name, ValidationError(_("This is too long ago. Check the year."), "invalid")
        elif time < case.aware_at <= timezone.now():
            cause = _(
                "This is before the time of awareness. If it was so already, give the time of awareness."
            )
            plain = _("A filing cannot come before the time of awareness.")
            yield name, ValidationError(plain if name in FILED else cause, "out_of_order")
        elif any(time < times.get(earlier, time) for earlier in earlier_filings):
            yield name, ValidationError(_("This is before the filing of an earlier stage."), "out_of_order")


def check_drafts(case: Case, drafts: dict[str, dict[str, Any]]) -> None:
    for stage, draft in drafts.items():
        if stage not in Stage.values:
            cause = _("There is no stage “%(name)s”. Use one of: %(known)s.")
            raise refusal("drafts", cause % {"name": stage, "known": ", ".join(Stage.values)}, "invalid")
        topics = CONTENTS[case.track][stage]
        if unknown := sorted(draft.keys() - set(topics)):
            cause = _("This stage has no field “%(name)s”. Use one of: %(known)s.")
            raise refusal("drafts", cause % {"name": unknown[0], "known": ", ".join(topics)}, "invalid")
