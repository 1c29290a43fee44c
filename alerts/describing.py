"""What a ledger row is about, in a line or two."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from alerts.mail import counts
from alerts.models.ledger import Kind, Notification


def about(row: Notification) -> tuple[str, str]:
    """A heading, and its detail."""
    facts = row.facts
    if "new_high_count" in facts:
        compared = (
            _("open findings")
            if facts.get("summary")
            else _("first scan")
            if facts.get("first_scan")
            else _("vs previous")
        )
        scan = _("scan #%(number)s") % {"number": row.run_id}
        name = facts.get("job_name") or facts.get("target")
        return joined(name, scan, facts.get("source_name")), joined(compared, counts(facts))
    if (days := facts.get("days_left")) is not None:
        left = ngettext("%(days)d day left", "%(days)d days left", days) % {"days": days}
        return joined(facts.get("system"), facts.get("version")), left
    if row.kind == Kind.JOB_REMINDER:
        return facts.get("job_name", ""), _("round %(number)s") % {"number": facts.get("round", "")}
    return facts.get("title") or row.subject or row.get_kind_display(), ""


def joined(*parts: str | None) -> str:
    return " · ".join(filter(None, parts))
