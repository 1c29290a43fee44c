import pytest

from alerts.news import Standing, reason_to_alert

NEVER = ("", False)


@pytest.mark.parametrize(
    ("now", "announced", "changes", "reason"),
    [
        (("high", False), NEVER, ["new"], "new"),
        (("high", False), NEVER, [], "new"),
        (("low", True), NEVER, ["new", "exploited"], "new"),
        (("critical", False), NEVER, ["raised"], "raised"),
        (("critical", False), ("high", False), [], "raised"),
        (("medium", True), ("low", True), [], "raised"),
        (("high", False), NEVER, ["returned", "raised"], "returned"),
        (("medium", True), NEVER, ["exploited"], "exploited"),
        (("high", True), ("critical", False), [], "exploited"),
        (("medium", False), NEVER, ["new"], None),
        (("unknown", False), NEVER, ["new"], None),
        (("high", False), ("critical", False), ["raised"], None),
        (("high", True), ("high", True), ["returned"], None),
        (("high", False), ("high", True), [], None),
    ],
)
def test_a_finding_alerts_when_it_is_serious_and_worse_than_announced(now, announced, changes, reason):
    assert reason_to_alert(Standing(*now), Standing(*announced), changes) == reason
