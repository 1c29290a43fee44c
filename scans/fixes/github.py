"""One pull request per branch, on GitHub or GitHub Enterprise."""

from typing import Annotated, TypeVar
from urllib.parse import urlsplit

import msgspec
import requests
from urllib3.exceptions import HTTPError

from core.outbound.http import session
from scans.problems import Refusal, gettext_noop

T = TypeVar("T")

REPLY_BYTES = 4 * 1024 * 1024


class PullRequest(msgspec.Struct):
    number: int
    html_url: Annotated[
        str, msgspec.Meta(pattern=r"^https?://[!-~]+$", max_length=500)
    ]  # our pages link to it


class GitHub:
    def __init__(self, git_url: str, token: str) -> None:
        parts = urlsplit(git_url)
        self.owner, _, name = parts.path.strip("/").removesuffix(".git").partition("/")
        if not name or "/" in name:
            raise Refusal(gettext_noop("Pull requests need a GitHub address, ending in /owner/repository."))
        host = parts.hostname or ""
        if host == "github.com" or host.endswith(".ghe.com"):
            root = f"https://api.{host}"
        else:
            root = f"{parts.scheme}://{parts.netloc}/api/v3"
        self.pulls = f"{root}/repos/{self.owner}/{name}/pulls"
        self.token = token

    def find(self, branch: str) -> PullRequest | None:
        query = {"head": f"{self.owner}:{branch}", "state": "open"}
        return next(iter(self._call("GET", self.pulls, list[PullRequest], params=query)), None)

    def save(self, pull: PullRequest | None, *, branch: str, base: str, title: str, body: str) -> str:
        """Update a pull request, or open one. Returns its address."""
        fields = {"title": title, "body": body, "base": base}
        if pull:
            pull = self._call("PATCH", f"{self.pulls}/{pull.number}", PullRequest, json=fields)
        else:
            pull = self._call("POST", self.pulls, PullRequest, json={**fields, "head": branch})
        return pull.html_url

    def _call(
        self,
        method: str,
        url: str,
        shape: type[T],
        params: dict[str, str] | None = None,
        json: dict[str, str] | None = None,
    ) -> T:
        headers = {"Accept": "application/vnd.github+json", "Authorization": f"Bearer {self.token}"}
        try:
            with session() as client:
                reply = client.request(
                    method, url, params=params, json=json, headers=headers, allow_redirects=False, stream=True
                )
                with reply:
                    content = reply.raw.read(REPLY_BYTES, decode_content=True)
            if reply.status_code not in (200, 201):
                said = content.decode(errors="replace").replace(self.token, "***")
                raise _failure(f"{reply.status_code} {' '.join(said.split())[:400]}")
            return msgspec.json.decode(content, type=shape)
        except (requests.RequestException, HTTPError, msgspec.DecodeError) as error:
            raise _failure(str(error).replace(self.token, "***")) from None


def _failure(cause: str) -> Refusal:
    return Refusal(gettext_noop("The pull request could not be made: %(cause)s"), cause=cause)
