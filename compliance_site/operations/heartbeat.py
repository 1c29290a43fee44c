"""A dead man's switch: a monitor elsewhere raises the alarm when these pings stop."""

import logging

from django.conf import settings

log = logging.getLogger(__name__)
# The machinery has stopped. Other troubles, such as one refused address, are for staff to see.
STALLED = {
    *("tick_late", "tick_broken", "sweep_broken"),
    *("jobs_waiting", "scans_waiting", "mail_waiting"),
}


def ping_if_healthy() -> None:
    """Call after a tick, outside any transaction."""
    if not settings.HEARTBEAT_URL:
        return
    import requests  # slow to import, like the health check, and most ticks ping nothing

    from compliance_site.operations.health import troubles

    if stalled := sorted(STALLED.intersection(trouble.code for trouble in troubles())):
        log.warning("No heartbeat is sent, because of: %s", ", ".join(stalled))
        return
    try:
        requests.get(settings.HEARTBEAT_URL, timeout=10).raise_for_status()
    except requests.RequestException as error:
        # The error's own text quotes the URL, which is a secret.
        cause = type(error).__name__ if error.response is None else f"HTTP {error.response.status_code}"
        log.warning("HEARTBEAT_URL could not be pinged: %s", cause)
