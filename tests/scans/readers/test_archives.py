import gzip
import io
import zipfile

import pytest

from scans.problems import Refusal
from scans.readers.sources import members, read_files, read_folder
from tests.scans.readers.lock_samples import LOCKS, NPM
from tests.scans.readers.reading import encoded, read, refusal, tarred, zipped
from tests.scans.readers.sbom_samples import PURL, bom

MONOREPO = {"web/package-lock.json": NPM, "api/requirements.txt": "kit==1.2", "docs/parts.json": bom(PURL)}
MANIFEST = {"dependencies": {"deep": "^1"}}


def paths(reading):
    return [document.path for document in reading.documents]


def gaps(files):
    return [gap.path for document in read(zipped(files)).documents for gap in document.gaps]


@pytest.mark.parametrize("compression", ["zip", "", "gz", "bz2", "xz"])
def test_documents_are_found_anywhere_in_an_archive(compression):
    reading = read(zipped(MONOREPO) if compression == "zip" else tarred(MONOREPO, compression))
    assert (reading.kind, paths(reading), reading.unreadable) == ("archive", sorted(MONOREPO), [])


def test_every_kind_of_lock_file_is_looked_for():
    reading = read(zipped({f"a/{name}": content for name, (content, _) in LOCKS.items()}))
    assert {document.format for document in reading.documents} == set(LOCKS)


def test_unrelated_and_installed_files_are_left_alone():
    others = {
        "web/node_modules/a/package-lock.json": NPM,
        "__MACOSX/web/._package-lock.json": b"\0\5",
        "tsconfig.json": "{ // a comment\n}",
        "layout.xml": "<broken",
        "notes.txt": "kit==9",
        "gradle/wrapper/gradle-wrapper.jar": b"PK",
    }
    reading = read(zipped(MONOREPO | others))
    assert (paths(reading), reading.unreadable) == (sorted(MONOREPO), [])


def test_nested_archives_and_compressed_files_are_read():
    inner = tarred({"./sbom.json.gz": gzip.compress(encoded(bom(PURL)))}, "gz")
    assert paths(read(zipped({"dist\\app.tgz": inner}))) == ["dist/app.tgz/sbom.json.gz"]


def test_a_path_cannot_climb_out():
    assert paths(read(tarred({"../../etc/package-lock.json": NPM}))) == ["etc/package-lock.json"]


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("b/package-lock.json", "{"),
        ("b/yarn.lock", ""),
        ("b/app.cdx.json", "[]"),
        ("b/any.json", encoded(bom(PURL))[:-9]),
        pytest.param("b/inner.zip", zipped(MONOREPO)[:-9], id="inner archive"),
    ],
)
def test_an_unreadable_file_is_named_and_the_rest_is_read(path, content):
    reading = read(zipped(MONOREPO | {path: content}))
    assert (paths(reading), [problem.path for problem in reading.unreadable]) == (sorted(MONOREPO), [path])


def test_an_archive_with_nothing_readable_is_refused():
    assert refusal(zipped({"main.c": ""}), "a.zip") == "a.zip: It holds no lock file, SBOM or scanner report."
    assert refusal(zipped({"go.mod": "oops"})) == "go.mod: Line 1 cannot be read: oops"
    assert "other than Deflate" in refusal(zipped(MONOREPO, zipfile.ZIP_BZIP2))


@pytest.mark.parametrize(
    "content",
    [zipped(MONOREPO)[:-30], tarred(MONOREPO)[:1024], tarred(MONOREPO, "gz")[:-4]],
    ids=["zip", "tar", "tgz"],
)
def test_an_archive_that_is_cut_short_is_refused_whole(content):
    assert refusal(content, "a").startswith("a: The archive is damaged or cut short")


def test_a_manifest_needs_a_lock_file_beside_or_above_it():
    files = {
        "web/package.json": MANIFEST,
        "web/libs/own/package.json": MANIFEST,
        "api/package.json": MANIFEST,
        "tools/package.json": {"name": "tools", "dependencies": {}},
        "jobs/pyproject.toml": '[project]\ndependencies = ["kit"]',
        "jobs/requirements/base.txt": "kit==1.2",
        "pyproject.toml": "[tool.ruff]",
    }
    assert gaps(MONOREPO | files) == ["api/package.json"]


def test_dependencies_that_no_reader_covers_are_gaps():
    assert gaps(MONOREPO | {"app/pubspec.lock": "", "lib/log.jar": b"PK"}) == [
        "app/pubspec.lock",
        "lib/log.jar",
    ]


def test_includes_are_followed_even_in_a_circle():
    files = {
        "a/requirements.txt": "-r ../base.txt",
        "base.txt": "kit==1.2\n-r a/requirements.txt\n-r lost.txt",
    }
    assert paths(read(zipped(files))) == sorted(files)
    assert gaps(files) == ["base.txt"]


def test_a_folder_and_a_list_of_files_read_like_an_archive(tmp_path):
    for path, content in MONOREPO.items():
        (tmp_path / path).parent.mkdir()
        (tmp_path / path).write_bytes(encoded(content))
    archive = zipped(MONOREPO)
    assert read_folder(tmp_path) == read_files(members("a.zip", io.BytesIO(archive))) == read(archive)


def test_a_single_file_is_its_own_member():
    assert list(members("list", io.BytesIO(b"kit==1.2"))) == [("list", b"kit==1.2")]


def test_links_out_of_a_folder_are_not_followed(tmp_path):
    (tmp_path / "requirements.txt").write_text("outside==1")
    (folder := tmp_path / "project").mkdir()
    (folder / "dev-requirements.txt").write_text("inside==1")
    (folder / "requirements.txt").symlink_to(tmp_path / "requirements.txt")
    (folder / "up").symlink_to(tmp_path)
    reading = read_folder(folder)
    assert paths(reading) == ["dev-requirements.txt"]
    assert [problem.path for problem in reading.unreadable] == ["requirements.txt"]


def test_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(Refusal, match="gone: It cannot be opened"):
        read_folder(tmp_path / "gone")
