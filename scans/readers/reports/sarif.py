"""SARIF 2.1 reports."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TypeVar
from urllib.parse import unquote

from scans.problems import Problem, Refusal, gettext_noop
from scans.readers import purls
from scans.readers.contents import Document, Result
from scans.readers.reports.results import result, scored, told_apart
from scans.readers.reports.sarif_log import (
    MAX_MESSAGE_LENGTH,
    Entry,
    Location,
    Log,
    PhysicalLocation,
    Pointer,
    Region,
    Rule,
    Run,
    Text,
)
from scans.readers.reports.sarif_packages import with_package
from scans.readers.syntax import excerpt, from_json
from scans.severity import from_label

T = TypeVar("T")

LEVELS = {"error": "high", "warning": "medium", "note": "low", "none": "none"}
UNFINISHED = gettext_noop("The report says that %(tool)s did not finish, so results may be missing.")
TOOL_ERROR = gettext_noop("%(tool)s met an error, so results may be missing: %(text)s")
MAX_ERRORS = 20


def read(data: bytes) -> Document:
    runs = from_json(data, Log).runs
    if not runs:
        raise Refusal(gettext_noop("The report holds no run of any tool."))
    results = told_apart(found for run in runs for found in _results(run))
    gaps = [Problem(UNFINISHED, {"tool": _tool(run)}) for run in runs if not _finished(run)]
    if len(gaps) == len(runs) and not results:
        raise Refusal(UNFINISHED, tool=_tool(runs[0]))
    gaps += islice((error for run in runs for error in _errors(run)), MAX_ERRORS)
    tool = ", ".join(sorted({_tool(run) for run in runs}))[:100]
    return Document("", "sarif", results=results, entries=len(results), tool=tool, gaps=gaps)


def _tool(run: Run) -> str:
    return (run.tool.driver.name or "sarif").lower()[:100]


def _finished(run: Run) -> bool:
    return run.results is not None and all(
        each.execution_successful is not False for each in run.invocations or ()
    )


def _errors(run: Run) -> Iterator[Problem]:
    """A tool may call a run successful although it could not parse some files."""
    for invocation in run.invocations or ():
        for notice in invocation.errors():
            physical = (_at(notice.locations, 0) or Location()).physical_location or PhysicalLocation()
            parts = (_file(physical.artifact_location or Pointer(), run), (notice.message or Text()).text)
            yield Problem(TOOL_ERROR, {"tool": _tool(run), "text": excerpt(": ".join(filter(None, parts)))})


def _at(items: Sequence[T] | None, index: int | None) -> T | None:
    return items[index] if items and index is not None and 0 <= index < len(items) else None


def _results(run: Run) -> Iterator[Result]:
    parts = (*(run.tool.extensions or ()), run.tool.driver)
    rules = {rule.id: rule for part in parts for rule in part.rules or () if rule.id}
    for entry in run.results or ():
        pointer = entry.rule or Pointer()
        part = (
            _at(run.tool.extensions, pointer.tool_component.index)
            if pointer.tool_component
            else run.tool.driver
        )
        index = pointer.index if entry.rule_index is None else entry.rule_index
        id = entry.rule_id or pointer.id
        rule = rules.get(id or "") or _at(part.rules if part else None, index) or Rule()
        location = _at(entry.locations, 0) or Location()
        physical = location.physical_location or PhysicalLocation()
        region = physical.region or Region()
        logical = _logical_name(location)
        message = _message(entry.message or Text(), rule)
        found = result(
            [id or rule.id or _tool(run)],
            _severity(entry, rule),
            purls.from_purl(logical) if logical.startswith("pkg:") else None,  # as Dependency-Check writes it
            summary=message,
            file=_file(physical.artifact_location or entry.analysis_target or Pointer(), run),
            line=region.start_line,
            fingerprint=_mark(entry, region) or logical,
            suppressed=_suppressed(entry),
        )
        yield with_package(found, _tool(run), message, rule)


def _message(message: Text, rule: Rule) -> str:
    template = (rule.message_strings or {}).get(message.id or "") or rule.short_description or Text()
    text = (message.text or template.text or "")[:MAX_MESSAGE_LENGTH]
    arguments = message.arguments
    return re.sub(r"\{(\d{1,3})\}", lambda m: str(_at(arguments, int(m[1])) or m[0])[:200], text)


def _severity(entry: Entry, rule: Rule) -> str:
    for properties in (entry.properties, rule.properties):
        if properties and (score := properties.security_severity) is not None:
            for severity in (scored(score), from_label(str(score))):
                if severity != "unknown":
                    return severity
    default = rule.default_configuration.level if rule.default_configuration else None
    level = entry.level or ((default or "warning") if entry.kind in (None, "fail") else "none")
    return LEVELS.get(level.strip().lower(), "unknown")


def _file(pointer: Pointer, run: Run) -> str:
    artifact = _at(run.artifacts, pointer.index)
    uri = pointer.uri or (artifact.location.uri if artifact and artifact.location else None) or ""
    return unquote(uri).replace("\0", "").replace("\\", "/").removeprefix("file://").removeprefix("./")


def _mark(entry: Entry, region: Region) -> str:
    """What identifies a result apart from its line and its wording."""
    for prints in (entry.fingerprints, entry.partial_fingerprints):
        # Semgrep writes the same placeholder for every result unless its user has signed in.
        values = [
            str(value) for _, value in sorted((prints or {}).items()) if value and value != "requires login"
        ]
        if values:
            return " ".join(values)
    return " ".join(((region.snippet and region.snippet.text) or "").split())


def _logical_name(location: Location) -> str:
    logical = _at(location.logical_locations, 0)
    return (logical and (logical.fully_qualified_name or logical.name)) or ""


def _suppressed(entry: Entry) -> bool:
    if entry.kind in ("pass", "notApplicable") or entry.baseline_state == "absent":
        return True
    return any(suppression.status in (None, "accepted") for suppression in entry.suppressions or ())
