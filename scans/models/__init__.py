from scans.models.choices import Mode, Severity, Threshold
from scans.models.findings import Finding, FindingEvent
from scans.models.fixes import Fix
from scans.models.runs import Run
from scans.models.targets import Recipient, Tag, Target, Upload
from scans.models.triage import Triage

__all__ = [
    "Finding",
    "FindingEvent",
    "Fix",
    "Mode",
    "Recipient",
    "Run",
    "Severity",
    "Tag",
    "Target",
    "Threshold",
    "Triage",
    "Upload",
]
