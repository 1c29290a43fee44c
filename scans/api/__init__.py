from scans.api import bom, bom_parsers, feeds, finding_filters, findings, paging, runs, search, targets, vex

__all__ = [
    "bom",
    "bom_parsers",
    "feeds",
    "finding_filters",
    "findings",
    "paging",
    "runs",
    "search",
    "targets",
    "vex",
]
