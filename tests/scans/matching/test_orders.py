from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scans.matching.ecosystems import ECOSYSTEMS, package_key
from scans.matching.versions import order

ASCENDING = [
    ("npm", "0.9.12 1.4.0-0 1.4.0-RC 1.4.0-beta.3 1.4.0-beta.20 1.4.0-beta.x 1.4.0rc1 1.4.0 1.10.0"),
    ("crates.io", "0.0.0-0 0.0.0 0.3.1-alpha 0.3.1 0.12.0+wasi"),
    ("Go", "v0.0.0-20240102030405-abcdef123456 v0.1.0 0.1.1-0.20240102030405-abcdef123456 v0.1.1"),
    ("Go", "go1.22.9 1.23.0-0 go1.23beta1 go1.23rc2 1.23.0 v3.0.0+incompatible v3.0.1"),
    ("NuGet", "4.1.0-alpha 4.1.0-Beta 4.1 4.1.0.7 4.1.1"),
    ("PyPI", "0.7-dev-r12 0.7-final 2011k 0.1 3.0.dev2 3.0a1 3.0rc1 3.0 3.0+cpu 3.0.post1 1!0.2"),
    ("RubyGems", "6.1.0.beta2 6.1.0.beta10 6.1.0-rc1 6.1.0.rc1 6.1 6.1.0.1 6.1.10"),
    ("Packagist", "3.2.0-dev 3.2.0-ALPHA2 v3.2.0-beta1 3.2.0-RC1 3.2.0 3.2.0-p1 3.2.1"),
    ("Maven", "5.2-alpha-3 5.2-b1 5.2-M4 5.2-rc1 5.2-SNAPSHOT 5.2 5.2-sp1 5.2-jre 5.2-1 5.2.0.1 5.10"),
    ("Maven", "8.0.0-M5 8.0.0.M1 8.0.0.RC1 8.0.0.RELEASE 8.0.1.Final"),
]


@pytest.mark.parametrize(("ecosystem", "versions"), ASCENDING)
def test_versions_sort_as_their_ecosystem_sorts_them(ecosystem, versions):
    key = order(ecosystem)
    assert [pair for pair in combinations(versions.split(), 2) if not key(pair[0]) < key(pair[1])] == []


@pytest.mark.parametrize(
    ("ecosystem", "one", "other"),
    [
        ("npm", "v2.1.0+build.5", "2.1.0"),
        ("Go", "v4.2.0+incompatible", "4.2.0"),
        ("Go", "go1.23.4 X:boringcrypto", "1.23.4"),
        ("NuGet", "3.01.0.0-RC", "3.1-rc"),
        ("PyPI", "2.0-RC1", "2.0.0rc1"),
        ("RubyGems", "7.0.0.rc1", "7.rc1"),
        ("Packagist", "v2.4", "2.4.0.0"),
        ("Maven", "3.1.0.Final", "3.1"),
        ("Maven", "3.1-CR2", "3.1-rc-2"),
    ],
)
def test_spellings_of_one_version_are_equal(ecosystem, one, other):
    assert order(ecosystem)(one) == order(ecosystem)(other) is not None


@pytest.mark.parametrize("ecosystem", ECOSYSTEMS.values())
@pytest.mark.parametrize(
    "text",
    ["", "latest", "(devel)", "^1.2.0", "1.*", "[1.0,2.0)", "${lib.version}", "1.+", "4f2a9c1", "9" * 5000],
    ids=lambda text: text[:20],
)
def test_a_text_that_is_no_version_has_no_key(ecosystem, text):
    assert order(ecosystem)(text) is None


@pytest.mark.parametrize("branch", ["dev-main", "2.x-dev", "2.10.x-dev"])
def test_a_composer_branch_is_no_version(branch):
    assert order("Packagist")(branch) is None


@given(st.sampled_from(sorted(ECOSYSTEMS.values())), st.lists(st.text("0012..--+abrcpv_ ²", max_size=9)))
def test_any_keys_of_one_ecosystem_can_be_compared(ecosystem, texts):
    keys = sorted(filter(None, map(order(ecosystem), [*texts, *(f"1.{text}" for text in texts)])))
    assert all(low <= high for low, high in combinations(keys, 2))


def test_names_are_normalised_only_where_the_ecosystem_does_so():
    assert package_key("PyPI", "Oslo._Utils") == "oslo-utils"
    assert package_key("Go", "example.com/Team/Tool") == "example.com/team/tool"
    assert package_key("npm", "JSONStream") == "JSONStream"
