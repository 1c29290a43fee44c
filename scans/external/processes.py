"""Other programs, run under limits and without our secrets.

This is no sandbox: a program runs as our user, and one that starts a session of its own outlives its group.
"""

import os
import shutil
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, BinaryIO, NamedTuple

from django.conf import settings

from scans.problems import Refusal, gettext_noop

MB = 1024 * 1024
ERROR_BYTES = 64 * 1024

# The shell leaves a guard in the group, reading a pipe that only we hold open. However we die, even by
# SIGKILL, the pipe closes and the guard ends the group. The memory limit is on data, not on address space,
# of which Go programs reserve far more than they use.
LAUNCHER = """
exec 3<&0 </dev/null
(read -r _ <&3; kill -s KILL 0) &
ulimit -c 0 && ulimit -d "$1" && shift && exec "$@" 3<&-
"""


class Outcome(NamedTuple):
    code: int
    output: BinaryIO  # a temporary file, which the caller closes
    errors: str  # the end of standard error

    @property
    def cause(self) -> str:
        return " ".join(self.errors.split())[-400:] or "-"


def run(
    command: Sequence[str], *, output_mb: int, env: Mapping[str, str] = {}, fills: Path | None = None
) -> Outcome:
    """Run a command in an empty folder. What it writes under `fills` counts as output too."""
    name = Path(command[0]).name
    env = {"PATH": os.environ.get("PATH", os.defpath), "LC_ALL": "C.UTF-8", **env}
    program = shutil.which(command[0], path=env["PATH"])
    if not program:
        raise Refusal(gettext_noop("%(program)s is not installed on the worker."), program=name)
    memory_kb = str(settings.TOOL_MEMORY_MB * 1024)
    with TemporaryDirectory() as home, TemporaryFile() as output, TemporaryFile() as errors:
        with subprocess.Popen(
            ["/bin/sh", "-c", LAUNCHER, name, memory_kb, Path(program).absolute(), *command[1:]],
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=errors,
            cwd=home,
            env={"HOME": home, "TMPDIR": home, **env},
            start_new_session=True,
        ) as process:
            try:
                _watch(process, name, output_mb, (output, errors), fills)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
        errors.seek(max(0, _size(errors) - ERROR_BYTES))
        kept = os.fdopen(os.dup(output.fileno()), "rb")
        kept.seek(0)
        return Outcome(process.returncode, kept, errors.read().decode(errors="replace").replace("\0", ""))


def _watch(
    process: subprocess.Popen[bytes], name: str, limit: int, streams: Sequence[IO[bytes]], fills: Path | None
) -> None:
    deadline = time.monotonic() + settings.TOOL_SECONDS
    while process.returncode is None:
        if time.monotonic() > deadline:
            raise Refusal(
                gettext_noop("%(program)s was stopped after %(seconds)s seconds."),
                program=name,
                seconds=settings.TOOL_SECONDS,
            )
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.1)
        if sum(map(_size, streams)) + (_folder_size(fills) if fills else 0) > limit * MB:
            raise Refusal(
                gettext_noop("%(program)s was stopped for writing more than %(limit)s MB."),
                program=name,
                limit=limit,
            )


def _size(stream: IO[bytes]) -> int:
    return os.fstat(stream.fileno()).st_size


def _folder_size(folder: Path) -> int:
    total = 0
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):  # renamed while we count
            total += path.stat().st_size
    return total
