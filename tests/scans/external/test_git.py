import os
import socket

import pytest

from core.outbound.credentials import save_credential
from core.outbound.models import Credential
from scans.external import git, processes
from scans.external.sources import head_commit, read_git
from scans.problems import Refusal
from tests.factories import TargetFactory
from tests.git_server import BASIC, TOKEN, USERNAME
from tests.scans.external.uploads import purls

WIDGET = {"requirements.txt": "widget==1.0\n"}


@pytest.fixture
def target(project, git_server):
    git_server.commit(WIDGET)
    return TargetFactory(project=project, git_url=git_server.url)


def credential(host="127.0.0.1", secret=TOKEN):
    return save_credential(Credential(name="Git", host=host, username=USERNAME), secret=secret)


def test_the_default_branch_or_a_named_one_is_read_at_its_newest_commit(target, git_server):
    git_server.git("branch", "release/1")
    newest = git_server.commit({"api/requirements.txt": "gadget==2.0\n"})
    commit, reading = read_git(target)
    assert commit == head_commit(target) == newest
    assert [document.path for document in reading.documents] == ["api/requirements.txt", "requirements.txt"]
    target.git_branch = "release/1"
    commit, reading = read_git(target)
    assert commit == head_commit(target) == git_server.branches()["release/1"]
    assert purls(reading) == {"pkg:pypi/widget@1.0"}


@pytest.mark.parametrize("branch", ["gone", "*", "--help", "main:other"])
def test_a_name_that_is_no_branch_is_refused(target, branch):
    target.git_branch = branch
    with pytest.raises(Refusal, match="no branch"):
        read_git(target)


def test_a_private_repository_needs_the_right_credential(target, git_server):
    git_server.private = True
    for target.credential in (None, credential(secret="wrong")):
        with pytest.raises(Refusal, match="wants a valid credential"):
            read_git(target)
    target.credential = credential()
    assert purls(read_git(target)[1]) == {"pkg:pypi/widget@1.0"}


def test_the_secret_is_on_no_command_line(target, monkeypatch):
    commands = []

    def recording(command, run=processes.run, **options):
        commands.extend(command)
        return run(command, **options)

    monkeypatch.setattr(processes, "run", recording)
    target.credential = credential()
    read_git(target)
    assert "fetch" in commands
    assert not [word for word in commands if TOKEN in word or BASIC.split()[1] in word]


def test_a_credential_for_another_host_is_not_sent(target, git_server):
    target.credential = credential(host="git.example")
    with pytest.raises(Refusal, match=r"only for git\.example"):
        read_git(target)
    assert git_server.requests == []


def test_a_private_address_or_a_local_path_is_refused(target, git_server, settings):
    settings.ALLOWED_OUTBOUND_HOSTS = []
    with pytest.raises(Refusal, match="private address"):
        head_commit(target)
    assert git_server.requests == []
    for target.git_url in (str(git_server.work), git_server.work.as_uri()):
        with pytest.raises(Refusal, match="https://"):
            read_git(target)


def test_git_connects_to_the_vetted_address_without_asking_again(target, git_server, settings, monkeypatch):
    # Only this process knows the name.
    look_up = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *args, **kw: look_up("127.0.0.1", *args, **kw))
    settings.ALLOWED_OUTBOUND_HOSTS = ["git.example"]
    target.git_url = git_server.url.replace("127.0.0.1", "Git.Example")
    assert head_commit(target) == git_server.branches()["main"]


def test_a_redirect_is_not_followed(target, git_server):
    target.git_url = f"{git_server.origin}/moved/acme/router.git"
    with pytest.raises(Refusal, match="redirects"):
        read_git(target)
    assert len(git_server.requests) == 1


def test_an_untrusted_certificate_is_refused_whatever_the_environment_says(target, monkeypatch):
    monkeypatch.delenv("REQUESTS_CA_BUNDLE")
    monkeypatch.setenv("GIT_SSL_NO_VERIFY", "1")
    with pytest.raises(Refusal, match="certificate"):
        head_commit(target)


def test_attributes_hide_no_file_and_links_lead_nowhere(target, git_server, tmp_path):
    (tmp_path / "outside.txt").write_text("outside==1.0\n")
    (git_server.work / "requirements-dev.txt").symlink_to(tmp_path / "outside.txt")
    git_server.commit({".gitattributes": "*.txt export-ignore\n"})
    assert purls(read_git(target)[1]) == {"pkg:pypi/widget@1.0"}


def test_a_submodule_is_named_as_unread(target, git_server):
    git_server.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor/library")
    git_server.git("commit", "--message=Add a submodule")
    assert [problem.path for problem in read_git(target)[1].unreadable] == ["vendor/library"]


def test_a_repository_past_the_size_limit_is_refused_but_its_history_does_not_count(
    target, git_server, monkeypatch
):
    monkeypatch.setattr(git, "REPOSITORY_MB", 1)
    git_server.commit({"firmware.bin": os.urandom(1_500_000)})
    with pytest.raises(Refusal, match="more than 1 MB"):
        read_git(target)
    newest = git_server.commit({"firmware.bin": ""})
    assert read_git(target)[0] == newest
