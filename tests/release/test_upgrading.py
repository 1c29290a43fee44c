"""Each stored release's data folder opens whole. A migration that moves a column says here where it went."""

import json
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path
from zipfile import ZipFile

import pytest

from compliance_site.export import ENDPOINTS
from tests.processes import manage

RELEASES = sorted(Path(__file__).parent.glob("*.zip"))
SECRET = "from core.outbound.secrets import decrypt; print(decrypt(%r))"


def tables(folder):
    with closing(sqlite3.connect(folder / "db.sqlite3")) as database:
        database.row_factory = sqlite3.Row
        names = database.execute(
            "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'sqlite_sequence'"
        )
        return {name: list(map(dict, database.execute(f"SELECT * FROM {name}"))) for (name,) in list(names)}


def output(folder, *arguments):
    done = manage(folder, *map(str, arguments))
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_a_released_data_folder_opens_whole(release, tmp_path):
    run = partial(output, tmp_path)
    with ZipFile(release) as archive:
        archive.extractall(tmp_path)
    before = tables(tmp_path)
    run("migrate")
    after = tables(tmp_path)
    for table, rows in before.items():
        assert [row for row in rows if not any(row.items() <= kept.items() for kept in after[table])] == []

    assert all(json.loads(run("export", kind)) for kind in ENDPOINTS)
    (credential,) = before["core_credential"]
    assert run("shell", "-v0", "-c", SECRET % credential["encrypted_secret"]).strip() == "a token"

    # A new pack reads every sealed row and file again, and must come to the hashes of that release.
    (chain,) = before["compliance_site_chain"]
    run("evidence_pack", "sample", "--output", tmp_path / "again.zip")
    for pack in ("pack.zip", "again.zip"):
        assert f"verifies: {chain['length']} records" in run(
            "verify_pack", tmp_path / pack, "--head", chain["head"]
        )
    with ZipFile(tmp_path / "again.zip") as pack:
        assert {"evidence", "mails", "sources"} <= {name.partition("/")[0] for name in pack.namelist()}


def test_a_release_is_stored():
    assert RELEASES
