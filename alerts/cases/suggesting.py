"""What a new case can take from its findings. The time of awareness is never among it."""

from collections.abc import Sequence

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from alerts.cases.stages import Stage
from alerts.models.alerts import Alert
from scans.engine.bulk import among
from scans.models.findings import Finding
from scans.models.runs import Run

MOST_OFFERED = 50


def findings_of(run: Run) -> list[Finding]:
    """What the run's alerts were about, worst first; with no alert, what is open in its target."""
    alerted = [
        pk for pks in Alert.objects.filter(run=run).values_list("finding_ids", flat=True) for pk in pks
    ]
    rows = Finding.objects.filter(target=run.target_id).select_related("target").order_by("-rank", "pk")
    rows = (
        rows.filter(pk__in=among(alerted)) if alerted else rows.filter(state=Finding.State.OPEN, notice=False)
    )
    return list(rows[:MOST_OFFERED])


def known_as(finding: Finding) -> str:
    """Authorities go by the CVE id."""
    return next((name for name in finding.ids if name.startswith("CVE-")), finding.main_id)


def title_for(findings: Sequence[Finding]) -> str:
    names = ", ".join(dict.fromkeys(map(known_as, findings)))
    title = _("%(names)s in %(target)s") % {"names": Truncator(names).chars(80), "target": findings[0].target}
    return Truncator(title).chars(200)


def first_drafts(findings: Sequence[Finding]) -> dict[str, dict[str, str]]:
    if not findings:
        return {}
    flaws = [f"{known_as(row)}, {row.package} {', '.join(row.versions)}: {row.summary}" for row in findings]
    fixes = [f"{row.package} {row.fixed_version}" for row in findings if row.fixed_version]
    return {
        Stage.NOTIFICATION.value: {
            "product": ", ".join(dict.fromkeys(row.target.name for row in findings)),
            "flaw": "\n".join(flaw.rstrip(": ") for flaw in flaws),
        },
        Stage.FINAL_REPORT.value: {"remedy": "\n".join(dict.fromkeys(fixes))},
    }
