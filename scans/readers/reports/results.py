"""One way to make a result, so that every report's text is trimmed alike."""

from collections.abc import Iterable

from scans.problems import Refusal, gettext_noop
from scans.readers.contents import Component, Result
from scans.readers.limits import MAX_NAME_LENGTH

MAX_ID_LENGTH = 200


def distinct_ids(ids: Iterable[str | None]) -> tuple[str, ...]:
    found = tuple(dict.fromkeys(id.strip()[:MAX_ID_LENGTH] for id in ids if id and id.strip()))
    if not found:
        raise Refusal(gettext_noop("One of its entries names no vulnerability or rule."))
    return found


def result(
    ids: Iterable[str | None],
    severity: str,
    component: Component | None = None,
    *,
    summary: str | None = None,
    fixed_version: str | None = None,
    file: str | None = None,
    line: int | None = None,
    suppressed: bool = False,
) -> Result:
    return Result(
        distinct_ids(ids),
        severity,
        component,
        summary=" ".join((summary or "")[:MAX_NAME_LENGTH].split()),
        fixed_version=(fixed_version or "")[:MAX_ID_LENGTH],
        file=(file or "")[-MAX_NAME_LENGTH:],
        line=line if line and 0 < line < 2**31 else None,
        suppressed=suppressed,
    )
