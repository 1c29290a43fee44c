"""What runs have read, and the index from each component back to the targets that hold it."""

import hashlib
import zlib
from collections.abc import Iterable

import msgspec
from django.db.models import Q, QuerySet
from msgspec.structs import replace

from scans.engine.bulk import as_json, execute, insert, json_rows
from scans.engine.observations import Source
from scans.matching.ecosystems import ECOSYSTEMS, package_of, package_path
from scans.models.components import Holding, Inventory, StoredComponent
from scans.models.runs import Run
from scans.models.targets import Target
from scans.readers.contents import Component
from scans.readers.purls import from_purl

SOURCE = msgspec.msgpack.Decoder(Source)
# PostgreSQL limits an index entry to about 2,700 bytes. No real name or version comes near these.
PACKAGE_LENGTH, VERSION_LENGTH = 400, 200


def keep(target: Target, source: Source) -> int:
    """The id of the inventory that holds it. Call with the target locked."""
    reading = source.reading
    if reading.kind != "archive":
        # A file under a new name is still the same list.
        reading = replace(reading, documents=[replace(document, path="") for document in reading.documents])
    data = msgspec.msgpack.encode(Source(source.tool, reading))
    digest = hashlib.sha256(data).hexdigest()
    if target.source_run_id:
        for known in Inventory.objects.filter(target=target, digest=digest).values_list("pk", flat=True):
            return known
    inventory = Inventory(target=target, digest=digest, data=zlib.compress(data, 1))
    inventory.save()
    return inventory.pk


def kept(inventory_id: int) -> Source:
    return SOURCE.decode(
        zlib.decompress(Inventory.objects.values_list("data", flat=True).get(pk=inventory_id))
    )


def components_of(run: Run) -> list[Component]:
    """Each distinct component that the run listed, checked or not."""
    return kept(run.inventory_id).components() if run.inventory_id else []


def hold(target: Target, components: Iterable[Component]) -> None:
    """Make these the components by which the watch and the search find the target."""
    names = {(package_of(c)[:PACKAGE_LENGTH], c.version[:VERSION_LENGTH]): c.name for c in components}
    keys = sorted(names)  # so that two scans cannot each wait for a row of the other
    rows = ((*key, names[key]) for key in keys)
    insert(StoredComponent, ["package", "version", "name"], rows, "ON CONFLICT DO NOTHING")
    ids = f"""
        SELECT (
            SELECT id FROM scans_storedcomponent
            WHERE package = given.package AND version = given.version AND tenant_id = %s
        ) AS id FROM ({json_rows(StoredComponent, ["package", "version"])}) given
    """
    params = (target.tenant_id, as_json(keys))
    if target.listing_id:
        execute(
            f"DELETE FROM scans_holding WHERE target_id = %s AND component_id NOT IN ({ids})",
            target.pk,
            *params,
        )
    execute(
        f"""INSERT INTO scans_holding (tenant_id, target_id, component_id)
        SELECT %s, %s, id FROM ({ids}) held WHERE true ON CONFLICT DO NOTHING""",
        target.tenant_id,
        target.pk,
        *params,
    )


def holdings_of(package: str, version: str | None = None) -> QuerySet[Holding]:
    """Where a package is held now. It is given as a purl, or by its name in any ecosystem and case."""
    package = package.strip()
    if (component := from_purl(package)).purl:
        named, version = Q(package=package_of(component)), version or component.version
    else:
        keys = [package_path(ecosystem, package) for ecosystem in ECOSYSTEMS.values()]
        named = Q(package__in=keys) | Q(name__iexact=package) | Q(name__iendswith=f":{package}")
    components = StoredComponent.objects.filter(named)
    if version:
        components = components.filter(version__in=[version, version.removeprefix("v"), f"v{version}"])
    return Holding.objects.filter(component__in=components)
