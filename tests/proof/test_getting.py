"""The commands, the back office and the API."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from alerts.models.ledger import Attempt
from compliance_site.models.proof import Seal
from tests.clients import api_as, browser_as, errors
from tests.factories import ProjectFactory, join
from tests.proof.packs import head_of, problems, records, unzip
from tests.scans.builders import archive

PAGE = "/admin/compliance_site/seal/"


def downloaded(response):
    return unzip(b"".join(response.streaming_content))


def test_verify_pack_needs_no_database(pack, tmp_path):
    (path := tmp_path / "pack.zip").write_bytes(archive(pack))
    command = [
        sys.executable,
        Path(__file__).parents[2] / "manage.py",
        "verify_pack",
        path,
        "--head",
        head_of(pack).upper(),
    ]
    bare = {
        "DATA_DIR": str(tmp_path),
        "DATABASE_URL": "",
        "DJANGO_SETTINGS_MODULE": "compliance_site.settings",
    }
    done = subprocess.run(command, env=os.environ | bare, capture_output=True, text=True, check=True)
    assert f"verifies: {len(records(pack))} records" in done.stdout
    assert not (tmp_path / "db.sqlite3").exists()


def test_a_pack_made_after_tampering_is_written_with_a_warning_and_fails(pack, tmp_path, capsys):
    Attempt.objects.update(reply="250 fine")
    call_command("evidence_pack", "router", "--output", tmp_path / "pack.zip")
    assert "DOES NOT VERIFY" in capsys.readouterr().err
    with pytest.raises(CommandError, match=f"attempt {Attempt.objects.get().uid} .* was changed"):
        call_command("verify_pack", tmp_path / "pack.zip")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["camera"], "no project 'camera'"),
        (["router", "--from", "soon"], "not a date"),
        (["router", "--from", "2027-02-01", "--to", "2027-01-01"], "ends before"),
        (["router", "--to", "9999-12-31"], "year"),
    ],
)
def test_a_mistake_leaves_an_earlier_pack_whole(project, tmp_path, arguments, cause):
    (path := tmp_path / "pack.zip").write_text("earlier")
    with pytest.raises(CommandError, match=cause):
        call_command("evidence_pack", *arguments, "--output", path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "earlier")


def test_an_auditor_downloads_a_pack_in_their_own_language(history, project, auditor):
    auditor.user.language = "zh-hant"
    auditor.user.save()
    browser = browser_as(auditor)
    assert f'value="{project.pk}" selected' in browser.get(f"{PAGE}pack/?project={project.pk}").text
    pack = downloaded(browser.post(f"{PAGE}pack/", {"project": project.pk, "from": "2027-03-01"}))
    assert problems(pack) == []
    assert "佐證包" in pack["report.html"].decode()
    assert head_of(pack) in browser.get(PAGE).text
    assert browser.get(Seal.objects.first().admin_url).status_code == 200


def test_the_back_office_says_when_its_pack_fails(pack, project, engineer):
    Attempt.objects.update(reply="250 fine")
    browser = browser_as(engineer)
    assert (
        "FAILS-VERIFICATION" in browser.post(f"{PAGE}pack/", {"project": project.pk})["Content-Disposition"]
    )
    assert "fails verification" in browser.get(PAGE).text


def test_the_api_gives_a_pack_and_the_heads(history, project, engineer):
    api, url = api_as(engineer), f"/api/v1/projects/{project.uid}/evidence-pack/"
    reply = api.get(url, headers={"Accept": "application/zip"})
    assert reply["X-Pack-Verified"] == "true"
    assert [chain["head"] for chain in api.get("/api/v1/chains/").json()["results"]] == [
        head_of(downloaded(reply))
    ]
    assert records(downloaded(api.get(url, {"to": "2020-01-01"}))) == []
    assert errors(api.get(url, {"from": "2027-02-01", "to": "2027-01-01"})) == {"to": "invalid"}


def test_strangers_get_neither_pack_nor_head(pack, project, outsider):
    for member in (outsider, join(ProjectFactory())):
        api, browser = api_as(member), browser_as(member)
        assert api.get(f"/api/v1/projects/{project.uid}/evidence-pack/").status_code == 404
        assert api.get("/api/v1/chains/").json()["results"] == []
        assert browser.get(f"{PAGE}pack/?project={project.pk}").status_code == 404
        assert "project" in browser.post(f"{PAGE}pack/", {"project": project.pk}).context["form"].errors
        assert head_of(pack) not in browser.get(PAGE).text
