"""Git targets and tools, through the scan engine."""

import pytest

from scans.queueing import queue_run
from scans.running import run_next
from tests.advisories import advisory, load
from tests.factories import TargetFactory
from tests.scans.builders import sbom


@pytest.fixture(autouse=True)
def advisories(project):
    load(advisory("PY-1", "widget", fixed="1.2"))


def scan(target):
    run = queue_run(target, trigger="manual")
    assert run_next()
    run.refresh_from_db()
    return run


def test_an_unchanged_commit_is_not_fetched_again(git_server):
    commit = git_server.commit({"requirements.txt": "widget==1.0"})
    target = TargetFactory(git_url=git_server.url)
    assert scan(target).commit == commit
    git_server.requests.clear()
    assert (scan(target).checked, target.findings.get().state) == (1, "open")
    assert [method for method, _ in git_server.requests] == ["GET", "POST"]  # one listing of refs


def test_a_repository_that_has_gone_fails_the_run_and_closes_nothing(git_server):
    git_server.commit({"requirements.txt": "widget==1.0"})
    target = TargetFactory(git_url=git_server.url)
    scan(target)
    git_server.work.rename(git_server.folder / "elsewhere")
    run = scan(target)
    assert (run.status, target.findings.get().state) == ("failed", "open")
    assert "not found" in run.error


def test_a_package_that_a_tool_lost_with_a_broken_lock_file_is_not_fixed(git_server, settings):
    settings.SCAN_TOOLS = {"own": {"command": ["cat", "{source}/printed"]}}
    target = TargetFactory(git_url=git_server.url, tool="own")
    git_server.commit({"printed": sbom("pkg:pypi/widget@1.0", "pkg:pypi/other@1.0")})
    scan(target)
    git_server.commit({"printed": sbom("pkg:pypi/other@1.0"), "poetry.lock": "[[package"})
    assert (scan(target).partial, target.findings.get().state) == (True, "open")
    git_server.git("rm", "poetry.lock")
    git_server.commit({})
    assert (scan(target).partial, target.findings.get().state) == (False, "fixed")
