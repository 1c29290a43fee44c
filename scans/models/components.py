from django.db import models

from core.tenancy.owned import Owned, tenant_field
from scans.models.targets import Target


class Inventory(Owned):
    """All that was read from a source. Runs that read the same share one."""

    target = models.ForeignKey(Target, models.CASCADE, db_index=False, related_name="+")
    digest = models.CharField(max_length=64)
    data = models.BinaryField()

    project_path = "target__project"

    class Meta:
        constraints = [models.UniqueConstraint(fields=["target", "digest"], name="one_inventory")]


# The two tables below take hundreds of rows a scan. Foreign keys that the database checks would
# triple the time that this takes on PostgreSQL.


class StoredComponent(Owned):
    """One version of a package, however many targets hold it. Reach it through a visible Holding."""

    tenant = tenant_field(db_index=False, db_constraint=False)
    package = models.CharField(max_length=400)  # its key, such as PyPI/oslo-utils
    version = models.CharField(max_length=200)
    name = models.CharField(max_length=500)

    project_path = None

    class Meta:
        constraints = [models.UniqueConstraint(fields=["package", "version", "tenant"], name="one_component")]


class Holding(Owned):
    """A component on a target's latest list."""

    tenant = tenant_field(db_index=False, db_constraint=False)
    target = models.ForeignKey(Target, models.CASCADE, db_constraint=False, related_name="holdings")
    component = models.ForeignKey(
        StoredComponent, models.DO_NOTHING, db_index=False, db_constraint=False, related_name="holdings"
    )

    project_path = "target__project"

    class Meta:
        constraints = [models.UniqueConstraint(fields=["component", "target"], name="one_holding")]
