"""System versions as a table."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from compliance_site.apply.editing import Journal
from compliance_site.apply.shapes import VersionShape
from compliance_site.apply.tenants import apply_version
from compliance_site.sheets.importing import Sheet, by_key_or_name
from core.models import Membership
from support_end.models import System, Version


def put(journal: Journal, cells: dict[str, str], member: Membership) -> Version:
    values: dict[str, Any] = dict(cells)
    name = values.pop("system")
    system = by_key_or_name(System.objects.all(), name) or journal.put(name, System(name=name), {})
    return apply_version(journal, system, VersionShape(**values))


def lines(versions: QuerySet[Version]) -> Iterator[list[Any]]:
    for version in versions.select_related("system"):
        yield [version.system.key, version.version, version.support_end]


VERSIONS = Sheet(
    model=Version,
    columns={
        "system": (_("system"), _("product")),
        "version": (_("version"),),
        "support_end": (_("last day of support"), _("End of support"), _("support end date")),
    },
    required=("system", "version"),
    expected=("support_end",),
    put=put,
    lines=lines,
)
