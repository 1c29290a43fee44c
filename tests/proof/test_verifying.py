import io
import json
import random
from hashlib import sha256
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from alerts.models.alerts import Acknowledgement
from alerts.models.ledger import Attempt, Notification
from compliance_site.models.proof import Chain, Seal
from compliance_site.proof import reading
from compliance_site.proof.records import SOURCES
from compliance_site.proof.verifying import verify
from core.projects.history import Change
from recurrence.models.evidence import Evidence
from recurrence.models.rounds import Answer
from tests.proof.packs import head_of, pack_of, problems, records, unzip
from tests.scans.builders import archive


def with_lines(pack, path, lines):
    """The pack with a list rewritten, and SHA256SUMS put right, as a careful forger would."""
    content = b"".join(text + b"\n" for text in lines)
    old, new = (sha256(data).hexdigest().encode() for data in (pack[path], content))
    return pack | {path: content, "SHA256SUMS": pack["SHA256SUMS"].replace(old, new)}


def names(name, found):
    return any(str(name) in problem for problem in found)


@pytest.mark.parametrize("path", ["records.jsonl", "chain.jsonl"])
def test_any_line_changed_removed_repeated_or_moved_is_named(pack, path):
    assert problems(pack) == []
    lines = pack[path].splitlines()
    for index, record in enumerate(records(pack, path)):
        before, this, later = lines[:index], lines[index], lines[index + 1 :]
        for forged in (
            [*before, this.replace(b'"at":"202', b'"at":"201'), *later],
            [*before, *later],
            [*lines, this],
            [*before, *later, this] if later else [*before[:-1], this, before[-1]],
        ):
            assert names(record["uid"], problems(with_lines(pack, path, forged)))


def test_any_file_changed_removed_or_added_is_named(pack):
    assert {path.partition("/")[0] for path in pack} >= {"mails", "evidence", "sources", "report.html"}
    for path, content in pack.items():
        assert names(path, problems(pack | {path: content + b" "}))
        assert names(path, problems({other: pack[other] for other in pack if other != path}))
    assert names("evidence/extra.pdf", problems(pack | {"evidence/extra.pdf": b""}))


@pytest.mark.parametrize(
    ("tamper", "kind"),
    [
        (lambda: Attempt.objects.update(reply="250 fine"), "attempt"),
        (lambda: Attempt.objects.update(finished_at=None), "attempt"),
        (lambda: Notification.objects.update(body="Nothing to see"), "attempt"),
        (lambda: Answer.objects.update(text="Nobody"), "round"),
        (lambda: Acknowledgement.objects.all().delete(), "acknowledgement"),
        (lambda: Change.objects.update(by="other@example.com", sealed=False), "change"),
        (lambda: Seal.objects.filter(kind="run").delete(), "chain.jsonl"),
        (lambda: Seal.objects.order_by("position").last().delete(), "chain.jsonl ends"),
        (lambda: Path(Evidence.objects.get().file.path).write_bytes(b"forged"), "evidence/"),
        (lambda: Path(Evidence.objects.get().file.path).unlink(), "evidence/"),
    ],
)
def test_a_pack_made_after_tampering_with_the_database_or_storage_fails(pack, project, tamper, kind):
    tamper()
    assert kind in problems(pack_of(project))[0]


def test_only_a_head_kept_elsewhere_shows_a_rebuilt_chain(pack, project):
    Answer.objects.update(text="Nobody")
    Seal.objects.all().delete()
    Chain.objects.all().delete()
    for source in SOURCES:
        source.rows.model.objects.update(sealed=False)
    rebuilt = pack_of(project)
    assert problems(rebuilt) == []
    assert "is not in this chain" in problems(rebuilt, head_of(pack))[0]


def test_a_pack_that_was_unzipped_and_zipped_again_verifies(pack):
    assert problems({"mails/": b"", **dict(reversed(pack.items()))}) == []


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_zip_with_two_files_of_one_name_is_refused(pack):
    stream = io.BytesIO(archive(pack))
    with ZipFile(stream, "a") as zipped:
        zipped.writestr("report.html", pack["report.html"])
    assert verify(stream).problems == ["It holds report.html twice."]


def test_a_zip_bomb_is_refused_unread(monkeypatch):
    monkeypatch.setattr(reading, "FREE_BYTES", 2**20)
    with ZipFile(stream := io.BytesIO(), "w", ZIP_DEFLATED) as zipped:
        zipped.writestr("records.jsonl", bytes(2**23))
    assert "times its size" in verify(stream).problems[0]


def test_hostile_content_gets_a_plain_refusal(pack):
    manifest = json.loads(pack["manifest.json"])
    for path, content in [
        ("manifest.json", b"[" * 50_000),
        ("manifest.json", json.dumps(manifest | {"since": 5})),
        ("manifest.json", json.dumps(manifest | {"project": {"uid": "\ud800"}})),
        ("manifest.json", json.dumps(manifest | {"format": "duecourse-pack-2"})),
        ("chain.jsonl", b'{"position": "\xff"}'),
        ("records.jsonl", b'{"uid": "\\u001b[2J\\ud800"}\n' + b"[" * 50_000),
        ("../\x1b[2J", b"outside"),
    ]:
        found = problems(pack | {path: content})
        assert found
        assert all(problem.isprintable() for problem in found)


def test_a_damaged_zip_never_crashes_or_passes_with_other_content(pack):
    with ZipFile(stream := io.BytesIO(), "w", ZIP_DEFLATED) as zipped:
        for path, content in pack.items():
            zipped.writestr(path, content)
    whole, chance = stream.getvalue(), random.Random(14)
    for _ in range(300):
        damaged = bytearray(whole)
        damaged[chance.choice([chance.randrange(len(whole)), -chance.randrange(1, 900)])] ^= (
            1 << chance.randrange(8)
        )
        assert verify(io.BytesIO(damaged)).problems or unzip(damaged) == pack
    assert "cut short" in verify(io.BytesIO(whole[:-40])).problems[0]
