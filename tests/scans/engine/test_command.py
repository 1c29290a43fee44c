import json
import os

import pytest
from django.core.management import CommandError, call_command

from scans.models import Run
from tests.scans.builders import sbom
from tests.scans.engine.reports import at_line, sarif
from tests.scans.engine.steps import OLD, states


@pytest.fixture
def scan_file(tmp_path, target):
    def scan(data, *options):
        (tmp_path / "bom.json").write_bytes(data)
        call_command("scan", tmp_path / "bom.json", *options)

    return scan


def test_without_a_target_nothing_is_stored(scan_file, capsys):
    scan_file(sbom(OLD, {"type": "library", "name": "bootloader"}), "--json")
    printed = json.loads(capsys.readouterr().out)
    assert (printed["status"], printed["checked"], printed["unchecked"]) == ("done", 1, 1)
    assert [(each["purl"], each["advisories"]) for each in printed["components"]] == [
        (OLD, ["GHSA-1"]),
        (None, []),
    ]
    assert [(each["ids"], each["versions"]) for each in printed["findings"]] == [(["GHSA-1"], ["1.0"])]
    assert not Run.objects.exists()


@pytest.mark.parametrize("options", [[], ["--target", "firmware"]])
def test_a_failed_run_is_printed_too(scan_file, capsys, options):
    with pytest.raises(CommandError, match=r"bom\.json: "):
        scan_file(b"{", "--json", *options)
    assert json.loads(capsys.readouterr().out)["status"] == "failed"


def test_a_report_counts_its_suppressed_results_but_does_not_list_them(scan_file, capsys):
    scan_file(sarif(at_line(1), at_line(2, suppressions=[{"kind": "inSource"}])), "--json")
    printed = json.loads(capsys.readouterr().out)
    assert (printed["results"], len(printed["findings"])) == (2, 1)


def test_a_folder_is_stored_as_an_archive(target, tmp_path, capsys):
    (tmp_path / "a-copy").write_text("flask==1.0\n")
    os.link(tmp_path / "a-copy", tmp_path / "requirements.txt")
    call_command("scan", tmp_path, "--target", "firmware")
    assert "GHSA-1" in capsys.readouterr().out
    assert (target.uploads.get().name, states(target)) == (f"{tmp_path.name}.tar.gz", ["open"])


def test_text_from_a_file_stays_text_in_the_table(scan_file, capsys):
    scan_file(sarif(at_line(1, ruleId="[bold]R\x1b[2J")))
    printed = capsys.readouterr().out
    assert ("[bold]R" in printed, "\x1b" in printed) == (True, False)


def test_an_unknown_target_or_path_is_named(scan_file, tmp_path):
    with pytest.raises(CommandError, match="no target 'typo'"):
        scan_file(sbom(OLD), "--target", "typo")
    with pytest.raises(CommandError, match=r"absent\.json: No such file"):
        call_command("scan", tmp_path / "absent.json")
