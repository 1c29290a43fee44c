"""A target's patches, pushed to a branch of its own and offered as one pull request."""

import re
from collections.abc import Sequence

from django.utils import translation
from django.utils.translation import gettext as _

from core.outbound.credentials import secret_for
from scans.external.git import Head, Repository
from scans.fixes.github import GitHub
from scans.fixes.patches import combine
from scans.models.fixes import Fix
from scans.models.targets import Target
from scans.problems import Refusal, gettext_noop

LONGEST_LIST = 15_000  # characters; GitHub refuses a description above 65,536


def branch_of(target: Target) -> str:
    return f"duecourse/fixes-{target.uid.hex[:12]}"


def offer(target: Target, repository: Repository, base: Head, fixes: Sequence[Fix]) -> str:
    branch = branch_of(target)
    if not target.credential:
        raise Refusal(gettext_noop("A pull request needs a credential that may push. The target has none."))
    if base.branch in ("", branch):
        raise Refusal(gettext_noop("Set the target's branch to the one that the pull request should go to."))
    github = GitHub(target.git_url, secret_for(target.credential, target.git_url))
    waiting = github.find(branch)  # first, so that nothing is pushed to a server that is no GitHub
    with translation.override(target.tenant.language):
        title, body = _("Upgrade vulnerable dependencies"), _describe(fixes)
    repository.push(repository.commit(base.commit, combine(fix.patch for fix in fixes), title), branch)
    return github.save(waiting, branch=branch, base=base.branch, title=title, body=body)


def _describe(fixes: Sequence[Fix]) -> str:
    sections = {
        _("These upgrades clear the findings listed, as a rescan showed. They were not built or tested."): [
            fix for fix in fixes if fix.patch
        ],
        _("These remain, and need a package manager or a newer release:"): [
            fix for fix in fixes if not fix.patch
        ],
    }
    parts = [f"{heading}\n\n{_listing(listed)}" for heading, listed in sections.items() if listed]
    return "\n\n".join(
        [*parts, _("The next scan overwrites this branch, so commit your own changes elsewhere.")]
    )


def _listing(fixes: Sequence[Fix]) -> str:
    text = "\n".join(
        f"- {_code(fix.package)} {_code(fix.version)} → {_code(fix.upgrade)} "
        f"({_code(fix.path)}): {_code(', '.join(fix.ids))}"
        for fix in fixes
    )
    return text if len(text) <= LONGEST_LIST else text[:LONGEST_LIST].rpartition("\n")[0] + "\n- …"


def _code(text: str) -> str:
    """As Markdown code, in which a name such as @scope/name mentions nobody."""
    return "`" + (re.sub(r"[`\s]+", " ", text).strip() or "?") + "`"
