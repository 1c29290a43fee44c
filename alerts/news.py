"""Decides what a finding has to tell. Free of Django."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from scans.severity import RANK

Reason = Literal["new", "raised", "returned", "exploited"]
ALARMING = ("critical", "high")


class Standing(NamedTuple):
    severity: str  # empty for a finding that was never announced
    exploited: bool

    def outranks(self, other: "Standing") -> bool:
        return RANK.get(self.severity, -1) > RANK.get(other.severity, -1)


def reason_to_alert(now: Standing, announced: Standing, changes: Collection[str] = ()) -> Reason | None:
    """`changes` are what this run did to the finding. They choose the wording, never whether to alert."""
    newly_exploited = now.exploited and not announced.exploited
    if not (now.severity in ALARMING or now.exploited) or not (now.outranks(announced) or newly_exploited):
        return None
    if announced.severity:
        return "exploited" if newly_exploited else "raised"
    reasons: tuple[Reason, ...] = ("returned", "new", "exploited", "raised")
    return next((reason for reason in reasons if reason in changes), "new")
