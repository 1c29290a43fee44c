"""A remote repository, reached through a temporary bare one.

Nothing is ever checked out, so no hook, filter, submodule or symbolic link of the remote's has any effect.
"""

import os
import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError

from core.outbound.credentials import secret_for
from core.outbound.guard import check_url, endpoint_of
from core.outbound.models import Credential
from scans.external import processes
from scans.problems import Refusal, gettext_noop

REPOSITORY_MB = 2048
OLDEST_GIT = (2, 37)  # older ones ignore http.curloptResolve, and would look the host up again
# A repository's own attributes could leave a lock file out of the archive, or change its bytes.
ATTRIBUTES = "* -export-ignore -export-subst -text -eol -ident -filter -working-tree-encoding\n"
TOKEN_USER = "x-access-token"  # servers that take a token still want some name with it


class Head(NamedTuple):
    branch: str
    commit: str


class Repository:
    def __init__(self, folder: Path, url: str, credential: Credential | None) -> None:
        self.folder = folder
        endpoint = endpoint_of(url)
        addresses = ",".join(endpoint._replace(host=address).host_in_url for address in check_url(url))
        # git gets the host as the guard spelled it, so that the pinned addresses apply to it.
        parts = urlsplit(url)
        self.url = parts._replace(netloc=endpoint.netloc, query="", fragment="").geturl()
        self.config = {
            "protocol.allow": "never",
            f"protocol.{parts.scheme}.allow": "always",
            "http.followRedirects": "false",
            "http.curloptResolve": "" if ":" in endpoint.host else f"{endpoint.netloc}:{addresses}",
            "http.lowSpeedLimit": "1",
            "http.lowSpeedTime": "60",
            "fetch.unpackLimit": "1",  # one pack file, whose size is cheap to watch
            "maintenance.auto": "false",
            "core.packedGitLimit": f"{settings.TOOL_MEMORY_MB // 4}m",
            "core.packedGitWindowSize": "32m",
            "user.name": "Duecourse",
            "user.email": "duecourse@localhost",
        }
        if bundle := os.environ.get("REQUESTS_CA_BUNDLE"):
            self.config["http.sslCAInfo"] = str(Path(bundle).absolute())
        self.hidden: list[str] = []
        if credential:
            secret = secret_for(credential, url)
            basic = b64encode(f"{credential.username or TOKEN_USER}:{secret}".encode()).decode()
            self.config["http.extraHeader"] = f"Authorization: Basic {basic}"
            self.hidden = [basic, secret]

    def head(self, branch: str) -> Head:
        """Where a branch is now. A blank name means the default branch."""
        ref = f"refs/heads/{branch}" if branch else "HEAD"
        listing = self._text("ls-remote", "--symref", "--", self.url, ref)
        commit = re.search(rf"^([0-9a-f]+)\t{re.escape(ref)}$", listing, re.MULTILINE)
        if not commit:
            raise Refusal(gettext_noop("The repository has no branch %(branch)s."), branch=branch or ref)
        default = re.search(r"^ref: refs/heads/(.+)\tHEAD$", listing, re.MULTILINE)
        return Head(branch or (default[1] if default else ""), commit[1])

    def fetch(self, branch: str) -> Head:
        """Download the newest commit of a branch, with no history."""
        # Asking first also proves that the name is a branch's, and no refspec.
        head = self.head(branch)
        self._text("init", "--bare", "--template=")
        (self.folder / "info").mkdir()
        (self.folder / "info/attributes").write_text(ATTRIBUTES)
        ref = f"refs/heads/{branch}" if branch else "HEAD"
        self._text(
            "fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--", self.url, ref
        )
        return head._replace(commit=self._text("rev-parse", "FETCH_HEAD"))

    def archive(self, commit: str) -> BinaryIO:
        return self._run("archive", "--format=zip", "-1", commit)

    def submodules(self, commit: str) -> list[str]:
        return re.findall(r"(?:^|\0)160000 commit \w+\t([^\0]+)", self._text("ls-tree", "-rz", commit))

    def commit(self, parent: str, patch: str, message: str) -> str:
        """Make a commit. It takes its parent's date, so the same patch always gives the same commit."""
        (self.folder / "patch").write_bytes(patch.encode())
        self._text("read-tree", parent)
        self._text("apply", "--cached", "--whitespace=nowarn", str(self.folder / "patch"))
        date = self._text("log", "-1", "--format=%cI", parent)
        dates = {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
        return self._text("commit-tree", self._text("write-tree"), "-p", parent, "-m", message, env=dates)

    def push(self, commit: str, branch: str) -> None:
        self._text("push", "--quiet", "--force", "--", self.url, f"{commit}:refs/heads/{branch}")

    def _text(self, *arguments: str, env: Mapping[str, str] = {}) -> str:
        with self._run(*arguments, env=env) as output:
            return output.read().decode(errors="replace").strip()

    def _run(self, *arguments: str, env: Mapping[str, str] = {}) -> BinaryIO:
        # Settings go through the environment, as anyone on the machine can read a command line.
        variables = {
            "GIT_DIR": str(self.folder),
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_TERMINAL_PROMPT": "0",
            "GIT_CONFIG_COUNT": str(len(self.config)),
            **env,
        }
        for number, (key, value) in enumerate(self.config.items()):
            variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        outcome = processes.run(
            ["git", *arguments], env=variables, output_mb=REPOSITORY_MB, fills=self.folder
        )
        if outcome.code == 0:
            return outcome.output
        outcome.output.close()
        for secret in self.hidden:  # a server may echo what it was sent
            outcome = outcome._replace(errors=outcome.errors.replace(secret, "***"))
        raise _refusal(arguments[0], outcome.cause)


@contextmanager
def connect(url: str, credential: Credential | None) -> Iterator[Repository]:
    _check_version()
    with TemporaryDirectory() as folder:
        try:
            yield Repository(Path(folder), url, credential)
        except ValidationError as error:  # from the guard or the credential
            raise Refusal(str(error.message), **(error.params or {})) from None


@cache
def _check_version() -> None:
    with processes.run(["git", "version"], output_mb=1).output as output:
        version = tuple(map(int, re.findall(rb"\d+", output.read())))
    if version < OLDEST_GIT:
        raise Refusal(gettext_noop("The worker needs git %(version)s or later."), version="2.37")


def _refusal(step: str, cause: str) -> Refusal:
    if "could not read Username" in cause:
        return Refusal(gettext_noop("The git server wants a valid credential for this repository."))
    if "returned error: 30" in cause:
        return Refusal(
            gettext_noop(
                "The git server redirects elsewhere. Use the exact clone address, usually ending in .git."
            )
        )
    return Refusal(gettext_noop("git %(step)s failed: %(cause)s"), step=step, cause=cause)
