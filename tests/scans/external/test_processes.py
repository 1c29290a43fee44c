import os
import select
import subprocess
import sys
from contextlib import contextmanager

import pytest

from scans.external.processes import run
from scans.problems import Refusal


def shell(script, **options):
    outcome = run(["sh", "-c", script], output_mb=1, **options)
    with outcome.output as output:
        return outcome.code, output.read().decode(), outcome.errors


@contextmanager
def holder(tmp_path):
    """A command that holds a named pipe open, and a way to wait for the pipe's next byte or its end."""
    os.mkfifo(tmp_path / "pipe")
    pipe = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    yield (
        f"exec 4>{tmp_path / 'pipe'}; printf x >&4; sleep 30",
        lambda: select.select([pipe], [], [], 10)[0] and os.read(pipe, 1),
    )
    os.close(pipe)


def test_a_commands_code_output_and_errors_come_back():
    assert shell("cat; echo out; echo err >&2; exit 3") == (3, "out\n", "err\n")


def test_a_command_sees_only_the_variables_given_to_it(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgres://secret")
    _, variables, _ = shell("env", env={"GIVEN": "yes"})
    assert "GIVEN=yes" in variables
    assert "DATABASE_URL" not in variables


def test_a_missing_program_is_named():
    with pytest.raises(Refusal, match="no-such-scanner is not installed"):
        run(["no-such-scanner"], output_mb=1)


@pytest.mark.parametrize("destination", ["", ">&2", '>"$FOLDER/file"'])
def test_too_much_output_stops_a_command(destination, tmp_path):
    with pytest.raises(Refusal, match="more than 1 MB"):
        shell(
            f"head -c 2000000 /dev/zero {destination}; sleep 30",
            env={"FOLDER": str(tmp_path)},
            fills=tmp_path,
        )


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux applies the limit to mapped memory")
def test_a_command_cannot_pass_the_memory_limit(settings):
    settings.TOOL_MEMORY_MB = 64
    assert "MemoryError" in shell(f"{sys.executable} -c 'bytearray(128 << 20)'")[2]


def test_a_slow_command_is_stopped_with_its_children(settings, tmp_path):
    settings.TOOL_SECONDS = 1
    with holder(tmp_path) as (hold, read):
        with pytest.raises(Refusal, match="stopped after 1 seconds"):
            shell(f"{hold} & wait")
        assert (read(), read()) == (b"x", b"")


def test_children_left_behind_by_a_finished_command_are_ended(tmp_path):
    with holder(tmp_path) as (hold, read):
        shell(f"{hold} &")
        assert (read(), read()) == (b"x", b"")


def test_a_killed_worker_takes_its_command_with_it(tmp_path, settings):
    worker = (
        "import sys; from django.conf import settings; from scans.external.processes import run;"
        "settings.configure(TOOL_SECONDS=60, TOOL_MEMORY_MB=512); run(['sh', '-c', sys.argv[1]], output_mb=1)"
    )
    env = {"PYTHONPATH": os.pathsep.join(sys.path), "TMPDIR": str(tmp_path)}
    with holder(tmp_path) as (hold, read):
        with subprocess.Popen([sys.executable, "-c", worker, f"{hold} & wait"], env=env) as process:
            assert read() == b"x"
            process.kill()
        assert read() == b""
