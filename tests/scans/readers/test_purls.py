import pytest
from hypothesis import given
from hypothesis import strategies as st

from scans.readers.contents import Component
from scans.readers.purls import component, from_purl, listed


@pytest.mark.parametrize("purl", ["pkg:npm/@a%2Fb@1.0.0", "pkg:npm/%40a/b@1.0.0", "pkg:npm/@a/b@1.0.0"])
def test_the_spellings_of_a_scope_are_one_package(purl):
    assert from_purl(purl) == component("npm", "@a/b", "1.0.0")
    assert from_purl(purl) == Component("npm", "@a/b", "1.0.0", "pkg:npm/%40a/b@1.0.0")


@pytest.mark.parametrize(
    ("purl", "name", "version"),
    [
        ("pkg:maven/org.example/core@1.0?type=jar", "org.example:core", "1.0"),
        ("pkg:deb/debian/tar@1%3A1.34-1?arch=amd64", "tar", "1:1.34-1"),
        ("pkg:golang/go.example/Mod/v2@v2.0.0+incompatible#sub", "go.example/Mod/v2", "v2.0.0+incompatible"),
        (" PKG://PyPI/Web_Kit@1.2 ", "web-kit", "1.2"),
        ("pkg:npm/@a/b", "@a/b", ""),
    ],
)
def test_a_name_is_spelled_as_its_ecosystem_does(purl, name, version):
    assert (from_purl(purl).name, from_purl(purl).version) == (name, version)


@pytest.mark.parametrize(
    "text", ["", "left-pad", "pkg:npm", "pkg:npm/a%00@1", "pkg:maven/no-group@1", f"pkg:npm/{'a' * 600}@1"]
)
def test_what_cannot_be_matched_gets_no_purl(text):
    assert (from_purl(text).type, from_purl(text).purl) == ("", "")


def test_spaces_around_a_name_or_version_do_not_hide_a_package():
    assert component("npm", " deep ", " 1.1.0 ") == from_purl("pkg:npm/deep@1.1.0")


def test_an_entry_supplies_the_version_that_its_purl_lacks():
    assert listed("pkg:npm/deep", "deep", "1.1.0").version == "1.1.0"


def test_a_go_module_keeps_the_end_of_its_path_that_syft_moved():
    found = listed("pkg:golang/go.example/a/sdk@v1.0.0#service/s3", "go.example/a/sdk/service/s3", "v1.0.0")
    assert found.name == "go.example/a/sdk/service/s3"


@given(
    st.sampled_from(["npm", "pypi", "maven", "golang", "deb"]), st.text("aB@/%40:+_. é"), st.text("1.+:%@/")
)
def test_a_canonical_purl_reads_back_as_itself(type, path, version):
    found = from_purl(f"pkg:{type}/{path}@{version}")
    assert not found.purl or from_purl(found.purl) == found
