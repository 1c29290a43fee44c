"""Scanning with an external tool.

Tools skip what they cannot read and still report success, so an empty result is believed only when the
source holds something that the tool reads.
"""

import io
from pathlib import Path
from typing import BinaryIO

from django.conf import settings

from scans.external import processes
from scans.external.definitions import defined_tools
from scans.external.presets import Tool
from scans.external.unpacking import unpacked
from scans.problems import Problem, Refusal, gettext_noop
from scans.readers.contents import Reading
from scans.readers.formats import LOCK_READERS
from scans.readers.sources import read_folder, read_source

COMPLAINT = gettext_noop("%(tool)s did not scan everything: %(cause)s")


def read_with_tool(name: str, source_name: str, stream: BinaryIO) -> Reading:
    tool = defined_tools().get(name)
    if not tool:
        raise Refusal(gettext_noop("The tool %(tool)s is no longer set up."), tool=name)
    with unpacked(source_name, stream) as (folder, gaps):
        has_input, doubts = _survey(tool, folder)
        output, complaints = _run(name, tool, folder)
    reading = read_source(name, io.BytesIO(output))
    document = reading.documents[0]
    if not document.results:
        if complaints:
            raise Refusal(COMPLAINT, tool=name, cause=complaints[0].values["cause"])
        if not document.components and (document.results is None or not has_input):
            raise Refusal(gettext_noop("%(tool)s found nothing to scan in this source."), tool=name)
    document.gaps = [*document.gaps, *gaps, *doubts, *complaints]
    return reading


def _survey(tool: Tool, folder: Path) -> tuple[bool, list[Problem]]:
    """Whether the tool has anything to read, and what it is likely to miss in silence."""
    if tool.files:
        return any(any(folder.rglob(pattern)) for pattern in tool.files), []
    try:
        ours = read_folder(folder)
    except Refusal as refusal:
        about_one_file = refusal.problem.path != str(folder)
        return False, [refusal.problem] if about_one_file else []
    locks = [document for document in ours.documents if document.format in (*LOCK_READERS, "manifest")]
    gaps = [gap for document in locks for gap in document.gaps]
    in_reach = (
        document for document in locks if (folder / document.path).is_file()
    )  # not in a nested archive
    return any(document.components for document in in_reach), [*ours.unreadable, *gaps]


def _run(name: str, tool: Tool, folder: Path) -> tuple[bytes, list[Problem]]:
    command = [argument.replace("{source}", str(folder)) for argument in tool.command]
    outcome = processes.run(command, env=tool.env, output_mb=settings.TOOL_OUTPUT_MB)
    with outcome.output as printed:
        output = printed.read()
    if outcome.code not in tool.exit_codes or not output.strip():
        raise Refusal(
            gettext_noop("%(tool)s failed with exit code %(code)s: %(cause)s"),
            tool=name,
            code=outcome.code,
            cause=outcome.cause,
        )
    # A finding's file is part of its identity, and the folder's name differs on every run.
    for prefix in (f"{folder.as_uri()}/", f"{folder}/"):
        output = output.replace(prefix.encode(), b"")
    lines = outcome.errors.replace(f"{str(folder)[1:]}/", "").splitlines()
    admitted = (line for line in lines if any(phrase in line for phrase in tool.complaints))
    return output, [Problem(COMPLAINT, {"tool": name, "cause": line[:400]}) for line in admitted]
