import json

import pytest
from django.core.management import CommandError, call_command

from scans.models.triage import Triage
from tests.advisories import load_kev
from tests.clients import api_as, browser_as, errors
from tests.factories import TargetFactory
from tests.scans.builders import sbom, scan
from tests.scans.surfaces.documents import LESS_OLD, OLD, apply, claim, counts, file, vex, watch


def described(name, version, *purls):
    root = {"type": "application", "name": name, "version": version, "bom-ref": "root"}
    return json.loads(sbom(*purls)) | {"metadata": {"component": root}}


def test_a_statement_for_one_version_leaves_the_other_counting(target):
    scan(target, sbom(OLD, LESS_OLD))
    assert apply(target, claim(OLD), claim(OLD, id="CVE-2026-9")) == ["applied", "no_finding"]
    assert counts(target)
    apply(target, claim(LESS_OLD))
    assert not counts(target)


def test_a_version_that_arrives_later_is_not_covered(target, finding):
    apply(target, claim(OLD))
    scan(target, sbom(OLD, LESS_OLD))
    assert counts(target)


def test_a_statement_with_no_version_covers_them_all(target, finding):
    apply(target, claim("pkg:npm/left-pad"))
    scan(target, sbom(OLD, LESS_OLD))
    assert not counts(target)


def test_a_later_affected_lifts_the_verdict(target, finding):
    apply(target, claim("pkg:npm/left-pad"))
    assert apply(target, claim(OLD, status="affected")) == ["applied"]
    assert counts(target)


def test_within_a_document_the_newest_statement_wins(target, finding):
    newer = claim(OLD, status="affected") | {"timestamp": "2026-02-01T00:00:00Z"}
    apply(target, newer, claim(OLD) | {"timestamp": "2026-01-01T00:00:00Z"})
    assert counts(target)


def test_repeating_a_document_records_nothing_and_cannot_silence_exploitation(target, finding):
    apply(target, claim(OLD))
    load_kev("CVE-2026-1000")
    watch()
    assert apply(target, claim(OLD)) == ["unchanged"]
    assert (Triage.objects.count(), counts(target)) == (1, True)


@pytest.mark.parametrize(
    ("statement", "silenced"),
    [
        (claim("pkg:generic/gateway@2.1", OLD), True),
        (claim("pkg:generic/gateway@2.1"), True),
        (claim("firmware"), True),
        (claim("pkg:generic/gateway@2.1", status="fixed"), False),
        (claim("pkg:generic/gateway@1.0", OLD), False),
        (claim("pkg:generic/camera@2.1", OLD), False),
        (claim("pkg:generic/camera@2.1"), False),
        (claim("pkg:pypi/left-pad@1.0.0"), False),
    ],
)
def test_only_a_statement_about_this_product_silences(target, statement, silenced):
    scan(target, json.dumps(described("gateway", "2.1", OLD)).encode())
    apply(target, statement)
    assert counts(target) != silenced


def test_a_source_that_names_no_product_takes_a_document_about_one(target, finding):
    TargetFactory(key="camera")
    assert apply(target, claim("pkg:oci/camera", OLD)) == ["other_product"]
    two = claim("pkg:oci/hub", OLD), claim("pkg:oci/bridge", OLD)
    assert apply(target, *two) == ["other_product", "other_product"]
    assert apply(target, *two, product="bridge") == ["other_product", "applied"]
    assert apply(target, two[0]) == ["unchanged"]


def test_cyclonedx_vex_is_applied_through_the_api(target, finding, engineer):
    document = described("Firmware", "1", {"name": "left-pad", "purl": OLD, "bom-ref": "pad"})
    document["vulnerabilities"] = [
        {"id": id_, "analysis": {"state": "false_positive"}, "affects": [{"ref": "pad"}]}
        for id_ in ("CVE-2026-1000", "CVE-2026-9")
    ]
    data = {"file": file(b"\xef\xbb\xbf" + json.dumps(document).encode())}
    answer = api_as(engineer).post(f"/api/v1/targets/{target.uid}/vex/", data, format="multipart").json()
    assert (answer["applied"], [row["id"] for row in answer["unmatched"]]) == (1, ["CVE-2026-9"])
    assert (counts(target), Triage.objects.get().by) == (False, "engineer@example.com")


def test_an_unreadable_document_is_refused_by_name(target, engineer):
    data = {"file": file(b"{", "cut.json")}
    response = api_as(engineer).post(f"/api/v1/targets/{target.uid}/vex/", data, format="multipart")
    assert errors(response) == {"file": "unreadable"}
    assert b"cut.json" in response.content


def test_the_admin_lists_unmatched_statements(target, finding, engineer):
    data = {"confirmed": 1, "file": file(vex(claim(OLD), claim(LESS_OLD)))}
    page = browser_as(engineer).post(f"/admin/scans/target/{target.pk}/import-vex/", data).content.decode()
    assert "1 of 2 statements matched" in page
    assert LESS_OLD in page


def test_the_command_only_lists_until_it_is_given_a_target(target, finding, tmp_path, capsys):
    (path := tmp_path / "vex.json").write_bytes(vex(claim(OLD)))
    call_command("import_vex", path, "--json")
    listed = {"id": "CVE-2026-1000", "product": OLD, "status": "not_affected"}
    assert (json.loads(capsys.readouterr().out), counts(target)) == ({"statements": [listed]}, True)
    with pytest.raises(CommandError, match="no target 'typo'"):
        call_command("import_vex", path, "--target", "typo")
    call_command("import_vex", path, "--target", "firmware")
    assert "applied: 1, unmatched: 0" in capsys.readouterr().out
    assert not counts(target)
