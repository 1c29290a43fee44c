from scans.models.batches import Batch
from tests.clients import browser_as
from tests.factories import TargetFactory


def scan_selected(member, targets, mode):
    selection = {"action": "scan_selected", "_selected_action": [target.pk for target in targets]}
    answers = {"confirmed": 1, "mode": mode, "threshold": "medium"}
    return browser_as(member).post("/admin/scans/target/", selection | answers)


def test_a_selection_becomes_one_batch_of_the_targets_that_one_may_see(target, engineer):
    hidden = TargetFactory()
    response = scan_selected(engineer, [target, hidden], "fix")
    assert response.url == Batch.objects.get().admin_url
    assert (target.runs.values_list("mode", "threshold").get(), hidden.runs.count()) == (("fix", "medium"), 0)


def test_only_a_manager_asks_for_pull_requests(target, engineer):
    assert b"for the managers" in scan_selected(engineer, [target], "fix-and-pr").content
    assert not Batch.objects.exists()
