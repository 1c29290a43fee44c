"""A verifier written from docs/evidence-packs.md alone, with none of the product's code."""

import json
from datetime import date, timedelta
from hashlib import sha256

import pytest

from recurrence.evidence import add_evidence
from tests.proof.packs import head_of, pack_of


def digest(data):
    return sha256(data).hexdigest()


def independently_verified_head(files):
    manifest = json.loads(files["manifest.json"])
    head, expected = digest(f"duecourse-pack-1 {manifest['project']['uid']}".encode()), []
    for position, link in enumerate(map(json.loads, files["chain.jsonl"].splitlines()), 1):
        fields = (
            head,
            str(position),
            link["kind"],
            link["uid"],
            link["at"],
            link["sealed_at"],
            link["digest"],
        )
        head = digest(" ".join(fields).encode())
        assert link["hash"] == head
        if (manifest["since"] or "0") <= link["at"] < (manifest["until"] or "9"):
            expected.append(link["digest"])
    lines = files["records.jsonl"].splitlines()
    assert (head, list(map(digest, lines))) == (manifest["head"], expected)
    named = [(path, value) for text in lines for path, value in json.loads(text)["files"].items()]
    named += [tuple(text.split("  ")[::-1]) for text in files["SHA256SUMS"].decode().splitlines()]
    assert set(named) == {(path, digest(content)) for path, content in files.items() if path != "SHA256SUMS"}
    return head


def test_anyone_can_verify_a_whole_pack_or_a_period(pack, history, project, engineer, time_machine):
    assert independently_verified_head(pack) == head_of(pack)
    time_machine.shift(timedelta(days=5))
    add_evidence(history, by=engineer.user, note="Line\u2028and\nline")
    later = pack_of(project, date(2027, 3, 3))
    assert independently_verified_head(later) == head_of(later) != head_of(pack)
    with pytest.raises(AssertionError):
        independently_verified_head(later | {"records.jsonl": b""})
