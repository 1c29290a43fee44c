import pytest

from scans.signals import scan_completed
from tests.advisories import advisory, load
from tests.factories import TargetFactory


@pytest.fixture
def target(project):
    """PyPI and npm have advisories; flask below 2.0 has a high one."""
    load(
        advisory("GHSA-1", "flask", fixed="2.0"),
        advisory("GHSA-0", "left-pad", ecosystem="npm", fixed="1.0.0"),
    )
    return TargetFactory(project=project, key="firmware")


@pytest.fixture
def completed():
    """The id and status of each run that the signal was sent for."""
    heard = []

    def hear(run, **kwargs):
        heard.append((run.pk, run.status))

    scan_completed.connect(hear)
    yield heard
    scan_completed.disconnect(hear)
