import pytest

from tests.advisories import advisory, load
from tests.factories import TargetFactory
from tests.scans.builders import sbom, scan
from tests.scans.surfaces.documents import OLD


@pytest.fixture
def target(project):
    load(
        advisory(
            "GHSA-aaaa-bbbb-cccc", "left-pad", ecosystem="npm", fixed="3.0.0", aliases=["CVE-2026-1000"]
        ),
        advisory(
            "GHSA-dddd-eeee-ffff",
            "right-pad",
            ecosystem="npm",
            severity="MODERATE",
            aliases=["CVE-2026-2000"],
        ),
    )
    return TargetFactory(project=project, key="firmware", name="Firmware")


@pytest.fixture
def finding(target):
    scan(target, sbom(OLD))
    return target.findings.get()
