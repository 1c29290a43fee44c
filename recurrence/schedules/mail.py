from django.utils.translation import gettext as _

from alerts.messages import Message, composes
from alerts.models.ledger import Kind, Notification
from scans.models.batches import Batch
from scans.models.choices import Severity
from scans.models.runs import Run


@composes(Kind.BATCH_SUMMARY)
def batch_summary(row: Notification) -> Message:
    totals = {**row.facts["totals"], "name": row.facts["title"]}
    if not totals["target_count"]:
        subject = _("%(name)s: nothing was scanned") % totals
        return Message(subject, [_("No target of an active project matches.")])
    found = [
        f"{label} {totals['findings'][name]}"
        for name, label in Severity.choices
        if name in totals["findings"]
    ]
    paragraphs = [
        _(
            "%(completed_count)s of %(target_count)s targets were scanned,"
            " %(partial_count)s of them only in part."
        )
        % totals,
        _("Open findings: %(counts)s.") % {"counts": " · ".join(found)},
    ]
    if totals["fixed_count"]:
        paragraphs.append(_("Patches fix %(fixed_count)s findings.") % totals)
    troubled = [
        (name, _("Failed") if status == Run.Status.FAILED else _("Partly checked"))
        for name, status in row.facts["troubled"]
    ]
    return Message(
        subject=_("%(name)s: %(completed_count)s scanned, %(failed_count)s failed") % totals,
        paragraphs=paragraphs,
        table=[(_("Target"), _("Result")), *troubled] if troubled else (),
        links=[(_("Open the report"), Batch(pk=row.facts["batch"]).admin_url)],
    )
