"""Dropping bulky data that nothing needs any more.

Of each scan's source, either the file or its list of components always stays. SBOMs, evidence, a target's
present source, the ledger and the sealed records are never touched.
"""

from collections import Counter
from datetime import datetime, timedelta

from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.models import Q
from django.utils import timezone

from compliance_site.operations.orphans import orphaned_files
from core.models import Project
from core.tenancy.identity import system
from scans.engine.components import kept
from scans.models.components import Inventory, StoredComponent
from scans.models.runs import Run
from scans.models.targets import BUILTIN, Target, Upload


def prune(*, days: int, confirmed: bool) -> Counter[str]:
    """Counts what goes, by kind."""
    now = timezone.now()
    cutoff = now - timedelta(days=days)
    counts: Counter[str] = Counter()
    with system("command"):
        if not Project.objects.exists():
            raise ValidationError(
                "No project is visible, so nothing is deleted. Check DATA_DIR and DATABASE_URL."
            )
        counts["orphaned files"] = len(orphaned_files(before=cutoff))  # also stops on the wrong database
        for pk in Target.objects.filter(upload__isnull=False).values_list("pk", flat=True):
            with transaction.atomic():
                # Scans commit under this lock, so none can come to rely on what goes here.
                for target in Target.objects.select_for_update(no_key=True).filter(pk=pk):
                    counts["source archives"] += release_archives(target, cutoff)
                    counts["component lists"] += drop_inventories(target, cutoff)
                transaction.set_rollback(not confirmed)
        expired = Session.objects.filter(expire_date__lt=now)
        counts["expired sessions"] = expired.count()
        if confirmed:
            expired.delete()
            drop_unheld_components()
            for name in orphaned_files(before=cutoff):  # by now these include the archives
                default_storage.delete(name)
    return +counts


def in_use(cutoff: datetime) -> Q:
    return Q(finished_at=None) | Q(finished_at__gte=cutoff)


def release_archives(target: Target, cutoff: datetime) -> int:
    """The upload's row stays, with its name and SHA-256, and stops naming a file."""
    superseded = target.uploads.filter(pk__lt=target.upload_id or 0, created_at__lt=cutoff).exclude(file="")
    busy = target.runs.filter(in_use(cutoff), upload__isnull=False).values("upload")
    read = Run.objects.filter(
        upload__in=superseded.exclude(pk__in=busy), inventory__isnull=False, tool=BUILTIN
    )
    readings = set(read.values_list("upload", "inventory"))
    archives = {inventory for inventory in {pair[1] for pair in readings} if is_plain_archive(inventory)}
    return sum(
        Upload.objects.filter(pk=upload).exclude(file="").update(file="")
        for upload, inventory in readings
        if inventory in archives
    )


def is_plain_archive(inventory_id: int) -> bool:
    reading = kept(inventory_id).reading
    holds_sbom = any(document.format.startswith(("cyclonedx", "spdx")) for document in reading.documents)
    return reading.kind == "archive" and not holds_sbom


def drop_inventories(target: Target, cutoff: datetime) -> int:
    cannot_be_read_again = Q(upload=None) | Q(upload__file="") | ~Q(tool=BUILTIN)
    present = Q(pk__in=[pk for pk in (target.source_run_id, target.last_run_id) if pk])
    needed = target.runs.filter(
        in_use(cutoff) | cannot_be_read_again | present | Q(status=Run.Status.FAILED), inventory__isnull=False
    )
    spare = Inventory.objects.filter(target=target).exclude(pk__in=needed.values("inventory"))
    return spare.exclude(pk=target.listing_id or 0).only("pk").delete()[0]


@transaction.atomic
def drop_unheld_components() -> None:
    if connection.vendor == "postgresql":
        # Holdings have no foreign key. Without this, a scan could take hold of a row as it is deleted.
        with connection.cursor() as cursor:
            cursor.execute(f"LOCK TABLE {StoredComponent._meta.db_table} IN SHARE ROW EXCLUSIVE MODE")
    StoredComponent.objects.filter(holdings=None).delete()
