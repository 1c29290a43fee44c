"""Small sources, and a way to scan them through the real queue."""

import io
import json
import zipfile

from scans.running import run_next
from scans.uploads import store_upload


def sbom(*purls):
    """A CycloneDX file. An entry is a purl, or a whole component as a dict."""
    components = [
        purl if isinstance(purl, dict) else {"type": "library", "name": purl, "purl": purl} for purl in purls
    ]
    return json.dumps({"bomFormat": "CycloneDX", "specVersion": "1.6", "components": components}).encode()


def archive(files):
    """A zip of paths and their text or bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as zipped:
        for path, content in files.items():
            zipped.writestr(path, content)
    return buffer.getvalue()


def upload(target, data, name="bom.json", by=None):
    return store_upload(target, name=name, stream=io.BytesIO(data), by=by)


def run_all():
    while run_next():
        pass


def scan(target, data, name="bom.json"):
    """Upload, then run every waiting scan."""
    run = upload(target, data, name)
    run_all()
    run.refresh_from_db()
    target.refresh_from_db()
    return run
