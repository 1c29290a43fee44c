import io
import json

from django.core.files.uploadedfile import SimpleUploadedFile

from core.tenancy.identity import system
from scans.attention import counting
from scans.triage.importing import import_vex
from scans.watch import queue_touched
from tests.scans.builders import run_all

OLD, LESS_OLD, FIXED = (f"pkg:npm/left-pad@{major}.0.0" for major in (1, 2, 3))
MEDIUM = "pkg:npm/right-pad@1.0.0"


def file(data, name="bom.json"):
    return SimpleUploadedFile(name, data)


def claim(product, *parts, status="not_affected", id="CVE-2026-1000"):
    products = [{"@id": product, "subcomponents": [{"@id": part} for part in parts]}]
    return {
        "vulnerability": {"name": id},
        "products": products,
        "status": status,
        "impact_statement": "Unused",
    }


def vex(*claims):
    document = {"@context": "https://openvex.dev/ns/v0.2.0", "author": "PSIRT", "statements": claims}
    return json.dumps(document).encode()


def apply(target, *claims, **options):
    outcomes = import_vex(target, name="vex.json", stream=io.BytesIO(vex(*claims)), by=None, **options)
    return [outcome.effect for outcome in outcomes]


def counts(target):
    """Whether any finding of the target still needs someone."""
    return counting(target.findings.all()).exists()


def watch():
    with system("tick"):
        queue_touched()
    run_all()


def body(response):
    return b"".join(response.streaming_content)
