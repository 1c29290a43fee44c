"""Making packs, and tampering with them."""

import io
import json
import re
from html import unescape
from zipfile import ZipFile

from django.utils import translation

from alerts.delivery import deliver_next
from compliance_site.proof.packing import write_pack
from compliance_site.proof.periods import Period
from compliance_site.proof.sealing import seal
from compliance_site.proof.verifying import verify
from core.tenancy.identity import system
from tests.scans.builders import archive


def sweep():
    with system("sweep"):
        seal()


def deliver():
    while deliver_next():
        pass


def unzip(data):
    with ZipFile(io.BytesIO(data)) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist()}


def pack_of(project, *days, language="en"):
    """The pack's files, by path."""
    stream = io.BytesIO()
    with translation.override(language):
        write_pack(project, Period(*days), stream)
    return unzip(stream.getvalue())


def problems(files, head=None):
    return verify(io.BytesIO(archive(files)), head).problems


def records(files, path="records.jsonl"):
    return [json.loads(text) for text in files[path].splitlines()]


def head_of(files):
    return json.loads(files["manifest.json"])["head"]


def rows(pack):
    """The text of each of the report's table rows."""
    found = re.findall(r"<tr>(.*?)</tr>", pack["report.html"].decode(), re.DOTALL)
    return [" ".join(unescape(re.sub("<[^>]+>", " ", row)).split()) for row in found]
