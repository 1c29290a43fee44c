"""The files that the admin and the API hand out. Each is an attachment, so a browser never renders it."""

from io import BytesIO
from typing import IO

import msgspec
from django.http import FileResponse, Http404

from scans.exports.cyclonedx import cyclonedx
from scans.exports.openvex import openvex
from scans.fixes.patches import combine
from scans.models.runs import Run
from scans.models.targets import Target


def attachment(content: IO[bytes], name: str, content_type: str) -> FileResponse:
    printable = "".join(filter(str.isprintable, name))
    return FileResponse(content, as_attachment=True, filename=printable, content_type=content_type)


def as_json(document: object) -> BytesIO:
    return BytesIO(msgspec.json.format(msgspec.json.encode(document)))


def upload_file(run: Run) -> FileResponse:
    if not run.upload or not run.upload.file or not run.upload.file.storage.exists(run.upload.file.name):
        raise Http404
    return attachment(run.upload.file.open("rb"), run.upload.name, "application/octet-stream")


def components_file(run: Run) -> FileResponse:
    name = f"{run.target.key}-{run.pk}.cdx.json"
    return attachment(as_json(cyclonedx(run)), name, "application/vnd.cyclonedx+json")


def patch_file(run: Run) -> FileResponse:
    if not (patch := combine(run.fixes.values_list("patch", flat=True))):
        raise Http404
    return attachment(BytesIO(patch.encode()), f"{run.target.key}-{run.pk}.patch", "text/x-diff")


def vex_file(target: Target) -> FileResponse:
    return attachment(as_json(openvex(target)), f"{target.key}.openvex.json", "application/json")
