from scans.models.batches import Batch
from scans.models.choices import Mode, Severity, Threshold
from scans.models.components import Holding, Inventory, StoredComponent
from scans.models.feeds import (
    Advisory,
    AdvisoryName,
    AffectedPackage,
    Feed,
    FeedLoad,
    KevEntry,
    TouchedPackage,
)
from scans.models.findings import Finding, FindingEvent
from scans.models.fixes import Fix
from scans.models.runs import Run
from scans.models.targets import Recipient, Tag, Target, Upload
from scans.models.triage import Triage

__all__ = [
    "Advisory",
    "AdvisoryName",
    "AffectedPackage",
    "Batch",
    "Feed",
    "FeedLoad",
    "Finding",
    "FindingEvent",
    "Fix",
    "Holding",
    "Inventory",
    "KevEntry",
    "Mode",
    "Recipient",
    "Run",
    "Severity",
    "StoredComponent",
    "Tag",
    "Target",
    "Threshold",
    "TouchedPackage",
    "Triage",
    "Upload",
]
