import gzip
import tarfile

import pytest

from scans.readers import limits
from tests.scans.readers.lock_samples import LOCKS, NPM
from tests.scans.readers.reading import read, refusal, tarred, zipped
from tests.scans.readers.sbom_samples import PURL, SBOMS, bom

FILES = {f"{number}/package-lock.json": NPM for number in range(3)}
PNPM = "lockfileVersion: 9\n"
XML = '<bom xmlns="http://cyclonedx.org/schema/bom/1.6">'


@pytest.mark.parametrize(
    ("limit", "value", "content", "cause"),
    [
        ("MAX_UPLOAD_BYTES", 10, zipped(FILES), "larger than the limit"),
        ("MAX_FILE_BYTES", 500, gzip.compress(bytes(9000)), "larger than the limit"),
        ("MAX_TEXT_BYTES", 10, LOCKS["go.mod"][0], "larger than the limit"),
        ("MAX_EXPANDED_BYTES", 9000, zipped(FILES | {"zeros": bytes(9000)}), "expands to more than"),
        ("MAX_EXPANDED_BYTES", 9000, tarred({"zeros": bytes(9000)}, "gz"), "expands to more than"),
        ("MAX_FILES", 2, tarred(FILES), "more than 2 files"),
        ("MAX_FILES", 3, zipped({"inner.zip": zipped(FILES)}), "more than 3 files"),
        ("MAX_ENTRIES", 5, zipped(FILES), "more than 5 components"),
        ("MAX_ENTRIES", 1, bom(PURL, PURL), "more than 1 components"),
        ("MAX_JSON_VALUES", 3, bom(PURL), "more than 3 values"),
        ("MAX_JSON_OBJECTS", 1, bom(PURL), "more than 1 values"),
        ("MAX_NODES", 3, SBOMS["cyclonedx.xml"], "more than 3 values"),
        ("MAX_NODES", 3, LOCKS["pnpm-lock.yaml"][0], "more than 3 values"),
        ("MAX_TOML_KEYS", 3, LOCKS["Cargo.lock"][0], "more than 3 values"),
    ],
    ids=lambda value: value if str(value).startswith("MAX") else "",
)
def test_a_source_past_a_limit_is_refused(monkeypatch, limit, value, content, cause):
    monkeypatch.setattr(limits, limit, value)
    assert cause in refusal(content)


def test_one_oversized_member_is_set_aside(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1000)
    reading = read(zipped(FILES | {"yarn.lock": "#" * 1001}))
    assert (len(reading.documents), [problem.path for problem in reading.unreadable]) == (3, ["yarn.lock"])


def test_archives_nest_only_so_deep():
    archive = zipped(FILES)
    for _ in range(limits.MAX_ARCHIVE_DEPTH - 1):
        archive = zipped({"inner.zip": archive})
    assert len(read(archive).documents) == 3
    assert "nested more than" in refusal(zipped({"inner.zip": archive}))


def test_a_member_may_be_larger_than_a_header_may(monkeypatch):
    monkeypatch.setattr(limits, "MAX_INDEX_BYTES", 2000)
    files = FILES | {"requirements.txt": "".join(f"kit{number}==1\n" for number in range(2000))}
    assert len(read(tarred(files)).documents) == 4


def test_a_tar_header_that_claims_a_gigabyte_is_not_read():
    header = tarfile.TarInfo("name")
    header.type, header.size = tarfile.GNUTYPE_LONGNAME, 2**30
    assert "list of files is larger" in refusal(header.tobuf() + bytes(1024))


@pytest.mark.parametrize(
    "content",
    [
        '{"bomFormat": "CycloneDX", "x":' + "[" * 100_000,
        XML + "<a>" * 100_000,
        PNPM + "x:\n" + "- " * 100_000,
        LOCKS["Cargo.lock"][0] + "x = " + "[" * 100_000,
        LOCKS["Cargo.lock"][0] + "a." * 100_000 + "a = 1",
    ],
    ids=["json", "xml", "yaml", "toml", "toml key"],
)
def test_deep_nesting_is_refused(content):
    assert "nested more than 200 levels" in refusal(content)


def test_aliases_and_entities_are_never_expanded():
    assert "aliases" in refusal(PNPM + "a: &a [x]\nb: [*a, *a]")
    assert "entities" in refusal(f'<!DOCTYPE bom [<!ENTITY a "aa">]>{XML}&a;</bom>')


def test_a_maven_property_that_holds_itself_leaves_the_version_unknown():
    pom = LOCKS["pom.xml"][0].replace("<line>1<", "<line>" + "${line}" * 50 + "<")
    assert read(pom).documents[0].components[0].version == ""
