"""Keeping an upload byte for byte, and queueing its scan."""

import hashlib
from pathlib import PureWindowsPath
from typing import IO

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction

from core.models import User
from core.work.queues import wake
from scans.models.runs import Run
from scans.models.targets import Target, Upload
from scans.problems import Refusal
from scans.queueing import PRIORITY, require_room
from scans.readers import limits
from scans.wording import say


def store_upload(target: Target, *, name: str, stream: IO[bytes], by: User | None) -> Run:
    """`stream` must be seekable. The same bytes again, while their run waits, give that run."""
    name = file_name(name)
    content = File(stream)
    sha256, size = measure(content)
    latest = Upload.objects.filter(target=target).order_by("-pk").first()
    repeated = latest if latest and latest.sha256 == sha256 else None
    waiting = Run.objects.filter(target=target, status=Run.Status.PENDING)
    if repeated and repeated.name == name and (run := waiting.filter(upload=repeated).first()):
        return run
    require_room(target.tenant_id)
    if repeated and default_storage.exists(repeated.file.name):
        path = repeated.file.name
    else:
        path = default_storage.save(f"scans/{target.tenant_id}/{target.uid}/{sha256}", content)
    # It names the upload before it, so that A, B and A again end with A as the source.
    request = f"{sha256} after {latest.pk if latest else 0}"
    try:
        with transaction.atomic():
            upload = Upload.objects.create(target=target, name=name, file=path, sha256=sha256, size=size)
            wake("scans")
            return Run.objects.create(
                target=target,
                upload=upload,
                source_name=name,
                tool=target.tool,
                trigger=Run.Trigger.UPLOAD,
                priority=PRIORITY[Run.Trigger.UPLOAD],
                request=request,
                requested_by=by,
            )
    except IntegrityError:
        if twin := Run.objects.filter(target=target, request=request).last():
            return twin
        raise


def file_name(given: str) -> str:
    """Without its folders, and cut at the front because the end says what kind of file it is."""
    name = PureWindowsPath(given).name
    return "".join(letter if letter.isprintable() else "_" for letter in name)[-255:] or "upload"


def measure(content: "File[bytes]") -> tuple[str, int]:
    digest, size = hashlib.sha256(), 0
    try:
        for chunk in content.chunks():
            size += len(chunk)
            limits.check_size(size, limits.MAX_UPLOAD_BYTES)
            digest.update(chunk)
    except Refusal as refusal:
        raise ValidationError({"file": ValidationError(say(refusal.problem), "too_large")}) from refusal
    return digest.hexdigest(), size
