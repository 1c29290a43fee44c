import pytest

from alerts.transports import outages
from alerts.transports.smtp import hang_up
from scans.recipients import set_recipients
from tests.advisories import advisory, load
from tests.alerts.receiver import Receiver
from tests.factories import TargetFactory


@pytest.fixture(autouse=True)
def forget_servers():
    yield
    hang_up(politely=False)
    outages.resting.clear()


@pytest.fixture
def unlisted(project, manager):
    """A target that lists nobody. Each package is named for its one advisory's severity."""
    load(
        advisory("CVE-2026-0001", "high", fixed="2.0"),
        advisory("CVE-2026-0002", "critical", fixed="3.0", severity="CRITICAL"),
        advisory("CVE-2026-0003", "medium", fixed="2.0", severity="MODERATE"),
    )
    return TargetFactory(project=project, name="Firmware")


@pytest.fixture
def target(unlisted, engineer):
    set_recipients(unlisted, [{"participant": "engineer@example.com"}], by=None)
    return unlisted


@pytest.fixture
def receiver(settings):
    server = Receiver()
    settings.ALLOWED_OUTBOUND_HOSTS = [server.host]
    yield server
    server.stop()
