"""Applies a whole plan, in the order in which its parts refer to each other."""

from compliance_site.apply.editing import Journal, at, existing, find, named, validate_and_save
from compliance_site.apply.projects import apply_project
from compliance_site.apply.schedules import apply_schedule
from compliance_site.apply.shapes import Plan, UserShape, VersionShape
from core.models import Membership, Tenant, User
from core.projects.dates import read_date
from core.tenancy.commands import find_tenant
from core.tenancy.identity import in_tenant
from scans.models.targets import Target
from support_end.models import System, Version


def apply_plan(plan: Plan, *, tenant_key: str | None) -> list[str]:
    """Call inside a transaction. Returns what changed."""
    journal = Journal()
    if shape := plan.tenant:
        values = shape.given("name", "time_zone", "language")
        tenant = journal.put(f"tenant {shape.key}", named(Tenant, shape), values)
    else:
        tenant = find_tenant(tenant_key)
    with in_tenant(tenant.pk):
        for user in plan.users:
            apply_user(journal, user)
        systems = [
            (journal.put(f"system {shape.key}", named(System, shape), shape.given("name")), shape.versions)
            for shape in plan.systems
        ]
        for project in plan.projects:
            apply_project(journal, project)
        for system, versions in systems:
            for version in versions:
                apply_version(journal, system, version)
        for schedule in plan.schedules:
            apply_schedule(journal, schedule)
    return journal.lines


def apply_user(journal: Journal, shape: UserShape) -> None:
    email = shape.email.strip().lower()
    user = existing(User, email=email)
    if not user.pk:
        user.set_unusable_password()
    journal.put(f"user {email}", user, shape.given("name", "language", "time_zone"))
    journal.put(f"membership of {email}", existing(Membership, user=user), shape.given("role"))


def apply_version(journal: Journal, system: System, shape: VersionShape) -> Version:
    version = existing(Version, system=system, version=shape.version)
    with journal.edit(f"version {system.key} {shape.version}", version):
        for name, text in shape.given("support_end").items():
            with at(name):
                version.support_end = read_date(text) if text else None
        validate_and_save(version)
        if isinstance(shape.targets, list):
            version.targets.set([find(Target.objects, key) for key in shape.targets])
    return version
