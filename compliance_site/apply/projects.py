"""Applies a project with its people, audits and targets."""

from compliance_site.apply.editing import Journal, assign, at, existing, find, named, validate_and_save
from compliance_site.apply.jobs import apply_jobs
from compliance_site.apply.shapes import ProjectShape, TargetShape
from core.models import Audit, Credential, Participant, Party, PartyRole, Project, User
from recurrence.stopping import resume
from scans.models.targets import Target
from scans.recipients import listed, set_recipients
from scans.targets import save_target
from support_end.models import System

COLUMNS = ("name", "framework", "status", "default_frequency", "exploited_ack_hours", "other_ack_hours")


def apply_project(journal: Journal, shape: ProjectShape) -> None:
    project = named(Project, shape)
    with journal.edit(
        f"project {shape.key}",
        project,
        lambda row: {"systems": set(row.systems.all()), "notify": listed(row)},
    ):
        assign(project, shape.given(*COLUMNS))
        validate_and_save(project)
        if isinstance(shape.systems, list):
            project.systems.set([find(System.objects, key) for key in shape.systems])
        apply_people(journal, project, shape)
        if isinstance(shape.notify, list):
            set_recipients(project, shape.notify, by=None)
    for audit in shape.audits:
        with at(label := f"audit {audit.key}"):
            row = named(Audit, audit, project=project)
        journal.put(label, row, audit.given("name", "status"))
    for target in shape.targets:
        apply_target(journal, project, target)
    apply_jobs(journal, project, shape.jobs)
    resume(project)


def apply_people(journal: Journal, project: Project, shape: ProjectShape) -> None:
    for person in shape.participants:
        with at("participants"):
            user = find(User.objects, person.user.strip().lower(), by="email")
        participant = existing(Participant, project=project, user=user)
        journal.put(f"participant {user.email} of {project.key}", participant, person.given("role", "deputy"))
    for contact in shape.parties:
        with at("parties"):
            role = find(PartyRole.objects, contact.role)
        party = existing(Party, project=project, name=contact.name, role=role)
        journal.put(f"party {contact.name} of {project.key}", party, contact.given("email"))


def apply_target(journal: Journal, project: Project, shape: TargetShape) -> None:
    with at(label := f"target {shape.key}"):
        target = named(Target, shape, project=project)
    with journal.edit(label, target, lambda row: {"notify": listed(row)}):
        assign(target, shape.given("name", "tool", "git_url", "git_branch"))
        for key in shape.given("credential").values():
            target.credential = find(Credential.objects, key) if key else None
        lists = shape.given("tags", "notify")
        save_target(target, by=None, tags=lists.get("tags"), recipients=lists.get("notify"))
