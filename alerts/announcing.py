"""Turns a finished scan's news into ledger rows, inside the scan's transaction.

A finding counts as announced only once somebody is sent it, so one that nobody heard of is still news.
"""

from typing import Any

from django.db.models import F
from django.utils.translation import gettext_noop

from alerts.addresses import Address, channels, managers
from alerts.audience import audience
from alerts.models.alerts import Alert
from alerts.models.ledger import Kind, Notification
from alerts.news import reason_to_alert
from alerts.raising import alarming, items_of, raise_alert, record_alert
from scans.models.runs import Run

NO_ADDRESS = gettext_noop("Recipients are listed, but none of them has an address. The managers were told.")


def announce(run: Run, **kwargs: Any) -> None:
    """Receives `scan_completed`."""
    if run.status != Run.Status.DONE or run.overtaken:
        return
    changed = alarming(run.target_id).exclude(
        announced_severity=F("severity"), announced_exploited=F("exploited")
    )
    news = [item for item in items_of(changed) if reason_to_alert(item.now, item.announced)]
    if not news:
        return
    project, listed = run.target.project, audience(run.target)
    hooks = channels(project)
    if listed:
        raise_alert(run, news, to=listed + hooks)
    elif listed is not None:
        record_no_address(raise_alert(run, news, to=managers(project) + hooks, stand_in="no_address"))
    else:
        if exploited := [item for item in news if item.exploited]:
            raise_alert(run, exploited, to=managers(project) + hooks, stand_in="none_listed")
        if hooks and (others := [item for item in news if not item.exploited]):
            raise_alert(run, others, to=hooks)


def record_no_address(alert: Alert) -> None:
    record_alert(Kind.SCAN_ALERT, alert, to=[Address("", "")], stand_in="")
    unaddressed = alert.notifications.filter(recipient_email="")
    unaddressed.update(result=Notification.Result.FAILED, error=NO_ADDRESS, available_at=None)
