"""Severities, their order, and the ways in which others spell them."""

from collections.abc import Iterable
from functools import lru_cache

from cvss import CVSS2, CVSS3, CVSS4, CVSSError

# Any rating outranks no rating.
SEVERITIES = ("unknown", "none", "low", "medium", "high", "critical")
RANK = {name: rank for rank, name in enumerate(SEVERITIES)}
SYNONYMS = {"moderate": "medium", "important": "high", "negligible": "low", "info": "none"}


def worst(severities: Iterable[str]) -> str:
    return max(severities, key=RANK.__getitem__, default="unknown")


def from_label(label: str) -> str:
    label = label.strip().lower()
    return label if label in RANK else SYNONYMS.get(label, "unknown")


def from_score(score: float) -> str:
    for floor, name in ((9, "critical"), (7, "high"), (4, "medium"), (0.1, "low"), (0, "none")):
        if score >= floor:
            return name
    return "unknown"


@lru_cache(maxsize=4096)
def from_vector(vector: str) -> str:
    scorer = {"CVSS:3": CVSS3, "CVSS:4": CVSS4}.get(vector[:6], CVSS2)
    try:
        return from_label(scorer(vector.rstrip("/")).severities()[0])
    except CVSSError:
        return "unknown"
