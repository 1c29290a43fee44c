import io
import json
import tarfile

import pytest
from django.core.exceptions import ImproperlyConfigured

from scans.external.definitions import defined_tools
from scans.external.tools import read_with_tool
from scans.external.unpacking import unpacked
from scans.problems import Refusal
from scans.readers import limits
from scans.targets import tool_names
from tests.scans.external.uploads import purls, zipped

EMPTY_REPORT = json.dumps(
    {"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "lint"}}, "results": []}]}
)
WIDGET = {"name": "widget", "version": "1.0", "purl": "pkg:pypi/widget@1.0"}


def sbom(*components):
    return json.dumps({"bomFormat": "CycloneDX", "specVersion": "1.6", "components": components})


@pytest.fixture
def scan(settings):
    """Scan files with a shell script, which gets the folder as $1."""

    def scan(script, source, **definition):
        settings.SCAN_TOOLS = {"own": {"command": ["sh", "-c", script, "sh", "{source}"], **definition}}
        return read_with_tool("own", "source.zip", zipped(source))

    return scan


def test_users_choose_among_the_tools_that_ops_defined(settings):
    assert tool_names() == ["builtin"]
    settings.SCAN_TOOLS = {"syft": {"env": {"EXTRA": "1"}}, "lint": {"preset": "bandit"}}
    assert tool_names() == ["builtin", "syft", "lint"]
    assert {"EXTRA", "SYFT_CHECK_FOR_APP_UPDATE"} <= defined_tools()["syft"].env.keys()
    with pytest.raises(Refusal, match="trivy is no longer set up"):
        read_with_tool("trivy", "source.zip", zipped({}))


@pytest.mark.parametrize(
    ("tools", "cause"),
    [
        (["syft"], "map each name"),
        ({"own": {}}, "own needs a command"),
        ({"own": {"command": "scan {source}"}}, "Expected `array`"),
        ({"own": {"command": ["scan", "."]}}, "must name the folder"),
        ({"syft": {"evn": {}}}, "unknown field `evn`"),
        ({"builtin": {"preset": "syft"}}, "cannot be a tool's name"),
    ],
)
def test_a_mistake_in_a_definition_is_named(settings, tools, cause):
    settings.SCAN_TOOLS = tools
    with pytest.raises(ImproperlyConfigured, match=cause):
        tool_names()


def test_what_a_tool_prints_about_the_unpacked_source_is_read(scan):
    assert purls(scan('cat "$1/deep/out.bin"', {"deep/out.bin": sbom(WIDGET)})) == {"pkg:pypi/widget@1.0"}


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (f"echo '{EMPTY_REPORT}'; echo out of luck >&2; exit 2", "exit code 2: out of luck"),
        (f"echo '{EMPTY_REPORT}'; kill -9 $$", "exit code -9"),
        ("true", "exit code 0"),
        ("echo all good", "own: It is not"),
        (f"echo '{sbom()}'", "nothing to scan"),
        (f"echo '{EMPTY_REPORT}'; echo 'no database' >&2", "did not scan everything: no database"),
    ],
)
def test_a_tool_that_crashed_or_said_nothing_is_no_clean_result(scan, script, cause):
    with pytest.raises(Refusal, match=cause):
        scan(script, {"requirements.txt": "widget==1.0"}, complaints=["no database"])


@pytest.mark.parametrize(("files", "readable"), [([], "requirements.txt"), (["*.c"], "src/main.c")])
def test_an_empty_report_is_believed_only_if_the_tool_had_something_to_read(scan, files, readable):
    script = f"echo '{EMPTY_REPORT}'"
    assert scan(script, {readable: "widget==1.0"}, files=files).documents[0].results == []
    with pytest.raises(Refusal, match="nothing to scan"):
        scan(script, {"README.md": "Router"}, files=files)


def test_a_broken_lock_file_that_the_tool_passed_over_is_a_gap(scan):
    reading = scan(f"echo '{sbom(WIDGET)}'", {"web/package-lock.json": "{"})
    assert [gap.path for gap in reading.documents[0].gaps] == ["web/package-lock.json"]


def test_only_plain_files_are_unpacked_and_only_inside_the_folder():
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        link = tarfile.TarInfo("link")
        link.type, link.linkname = tarfile.SYMTYPE, ".."
        archive.addfile(link)
        for name in ("link/a", "../b", ".git/config", "b/c"):
            archive.addfile(tarfile.TarInfo(name))
    with unpacked("source.tar", stream) as (folder, left_out):
        assert {str(path.relative_to(folder)) for path in folder.rglob("*")} == {"link", "link/a", "b"}
        assert not (folder / "link").is_symlink()
        assert [problem.path for problem in left_out] == ["b/c"]
    assert not folder.exists()


def test_a_single_file_is_unpacked_under_its_name():
    with unpacked("requirements.txt", io.BytesIO(b"widget==1.0")) as (folder, _):
        assert (folder / "requirements.txt").read_text() == "widget==1.0"


def test_the_readers_limits_apply_to_files_that_they_would_not_read(scan, monkeypatch):
    monkeypatch.setattr(limits, "MAX_EXPANDED_BYTES", limits.MB)
    with pytest.raises(Refusal, match="expands to more than 1 MB"):
        scan("true", {"firmware.bin": bytes(2 * limits.MB)})


def test_folders_count_towards_the_limit_on_files(scan, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILES", 10)
    with pytest.raises(Refusal, match="more than 10 files"):
        scan("true", {"deep/" * 10 + "file": ""})
