from datetime import UTC, datetime

import pytest

from tests.advisories import advisory, load
from tests.factories import TargetFactory
from tests.scans.builders import sbom, scan


@pytest.fixture
def clock(time_machine):
    time_machine.move_to(datetime(2027, 3, 1, 1, 0, 20, tzinfo=UTC), tick=False)
    return time_machine


@pytest.fixture
def target(project, clock):
    """Has one high and one medium finding."""
    load(advisory("GHSA-high", "flask"), advisory("GHSA-medium", "flask", severity="MODERATE"))
    target = TargetFactory(project=project, name="Firmware")
    scan(target, sbom("pkg:pypi/flask@1.0"))
    return target
