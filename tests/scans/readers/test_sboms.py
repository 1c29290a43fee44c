import pytest

from tests.scans.readers.reading import document, listed, read, refusal
from tests.scans.readers.sbom_samples import PURL, SBOMS, bom


@pytest.mark.parametrize("name", SBOMS)
def test_an_sbom_lists_its_packages_but_not_its_subject_tools_or_files(name):
    assert listed(SBOMS[name]) == ["blob?", PURL]
    assert read(SBOMS[name]).kind == "sbom"
    assert document(SBOMS[name]).subject.purl == "pkg:npm/app@1.0.0"


def test_a_package_nested_under_the_subject_is_found():
    subject = {"name": "app", "components": [{"name": "a", "components": [{"name": "deep", "purl": PURL}]}]}
    assert PURL in listed(bom(metadata={"component": subject}))


def test_an_unknown_ecosystem_and_a_missing_purl_both_stay_in_the_list():
    content = bom("pkg:yocto/busybox@1.36", None)
    assert listed(content) == ["part?", "pkg:yocto/busybox@1.36"]


def test_an_empty_list_of_vulnerabilities_does_not_make_an_sbom_a_clean_report():
    assert document(bom(PURL, vulnerabilities=[])).results is None


def test_spdx_from_githubs_api_is_unwrapped():
    assert listed({"sbom": SBOMS["spdx.json"]}) == ["blob?", PURL]


def test_spdx_with_no_subject_lists_every_package():
    assert "pkg:npm/app@1.0.0" in listed(SBOMS["spdx.json"] | {"documentDescribes": None})


def test_several_subjects_with_purls_are_a_gap():
    described = {"spdxElementId": "SPDXRef-DOCUMENT", "relationshipType": "DESCRIBES"}
    content = SBOMS["spdx.json"] | {"relationships": [described | {"relatedSpdxElement": "SPDXRef-deep"}]}
    assert listed(content) == ["blob?"]
    assert "2 packages as its own subject" in document(content).gaps[0].say()


def test_a_field_of_the_wrong_type_is_named():
    assert "$.components[1].purl" in refusal(bom(PURL, 7))


def test_tag_value_that_ends_inside_a_text_is_refused():
    assert "cut short" in refusal(SBOMS["tag-value.spdx"].partition("</text>")[0])
