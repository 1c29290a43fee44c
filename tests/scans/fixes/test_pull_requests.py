import pytest

from core.outbound.credentials import save_credential
from core.outbound.models import Credential
from scans.fixes.github import GitHub
from scans.fixes.pull_requests import branch_of
from scans.models.targets import Target
from scans.queueing import queue_run
from scans.running import run_next
from tests.advisories import advisory, load
from tests.factories import TargetFactory
from tests.git_server import TOKEN, USERNAME


@pytest.fixture
def target(project, git_server):
    load(advisory("PY-1", "widget", fixed="1.2"), advisory("PY-2", "gadget", fixed="3.0"))
    git_server.private = True
    git_server.commit({"api/requirements.txt": b"widget==1.0\r\n", "README.md": "Router"})
    credential = save_credential(Credential(name="Git", host="127.0.0.1", username=USERNAME), secret=TOKEN)
    return TargetFactory(project=project, git_url=git_server.url, credential=credential)


def scan(target, mode="fix-and-pr"):
    run = queue_run(target, trigger="manual", mode=mode)
    assert run_next()
    run.refresh_from_db()
    return run


def test_fix_mode_patches_a_git_source_and_pushes_nothing(target, git_server):
    run = scan(target, "fix")
    assert (run.status, run.fixes.get().fixed_count) == ("done", 1)
    assert git_server.branches() == {"main": run.commit}
    assert git_server.pulls == []


def test_the_patch_goes_to_its_own_branch_and_merging_it_fixes_the_finding(target, git_server):
    run, branch = scan(target), branch_of(target)
    [pull] = git_server.pulls
    assert (pull["head"], pull["base"], pull["html_url"]) == (branch, "main", run.pull_request_url)
    assert "`widget` `1.0` → `1.2` (`api/requirements.txt`): `PY-1`" in pull["body"]
    assert git_server.branches()["main"] == run.commit
    assert git_server.git("diff", "--name-only", "main", branch) == b"api/requirements.txt\n"
    assert git_server.git("show", f"{branch}:api/requirements.txt") == b"widget==1.2\r\n"

    git_server.git("merge", "--ff-only", branch)
    assert scan(target).pull_request_url == ""
    assert target.findings.get().state == "fixed"


def test_a_second_run_updates_the_same_pull_request(target, git_server):
    first, branch = scan(target), branch_of(target)
    base = git_server.commit({"requirements.txt": "gadget==2.0\n"})
    assert scan(target).pull_request_url == first.pull_request_url
    [pull] = git_server.pulls
    assert "`gadget`" in pull["body"]
    assert git_server.git("rev-parse", f"{branch}^", "main").decode().split() == [base, base]
    assert git_server.git("show", f"{branch}:requirements.txt") == b"gadget==3.0\n"


def test_a_repeated_run_makes_no_new_commit(target, git_server):
    address, branches = scan(target).pull_request_url, git_server.branches()
    assert (scan(target).pull_request_url, git_server.branches()) == (address, branches)


def test_a_closed_pull_request_is_followed_by_a_new_one(target, git_server):
    scan(target)
    git_server.pulls[0]["state"] = "closed"
    assert scan(target).pull_request_url.endswith("/pull/2")


def test_nothing_is_pushed_when_the_base_is_the_fix_branch(target, git_server):
    git_server.git("branch", "--move", branch_of(target))
    before = git_server.branches()
    assert "Set the target's branch" in scan(target).error
    assert git_server.branches() == before


@pytest.mark.parametrize("fault", [(403, {"message": f"{TOKEN} may not"}), (200, "a web page")])
def test_a_failing_api_is_reported_without_the_token_and_loses_no_result(target, git_server, fault):
    git_server.api_fault = fault
    run = scan(target)
    assert "pull request could not be made" in run.error
    assert TOKEN not in run.error
    assert (run.fixes.count(), target.findings.count(), list(git_server.branches())) == (1, 1, ["main"])


def test_a_refused_push_is_reported(target, git_server):
    git_server.git("config", "http.receivepack", "false")
    assert "git push failed" in scan(target).error
    assert git_server.pulls == []


def test_a_pull_request_needs_a_credential(target, git_server):
    git_server.private = False
    Target.objects.update(credential=None)
    assert "needs a credential" in scan(target).error


@pytest.mark.parametrize(
    ("git_url", "api"),
    [
        ("https://github.com/acme/router.git", "https://api.github.com"),
        ("https://acme.ghe.com/acme/router/", "https://api.acme.ghe.com"),
        ("https://git.example:8443/acme/router", "https://git.example:8443/api/v3"),
    ],
)
def test_the_apis_address_follows_from_the_clone_url(git_url, api):
    assert GitHub(git_url, TOKEN).pulls == f"{api}/repos/acme/router/pulls"
