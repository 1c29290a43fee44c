"""One of every kind of tenant data. Every name holds a given word, so that a leak is easy to see."""

from datetime import timedelta
from uuid import uuid4

from django.apps import apps
from django.core.files.base import ContentFile
from django.utils import timezone

from alerts.acknowledging import acknowledge
from alerts.addresses import Address
from alerts.cases.keeping import open_case
from alerts.channels import new_secret, save_channel
from alerts.models.cases import Case
from alerts.models.channels import Channel
from alerts.models.ledger import Attempt, Notification
from compliance_site.background.running import run_duty
from compliance_site.people.inviting import invite
from core.models import ApiKey, Credential
from core.outbound.credentials import save_credential
from core.tenancy.identity import system
from recurrence.calendar import feed_url
from recurrence.evidence import add_evidence
from recurrence.models.schedules import Schedule
from recurrence.questionnaires import save_answers
from recurrence.schedules.firing import run_now
from recurrence.schedules.saving import save_schedule
from scans.models.fixes import Fix
from scans.recipients import set_recipients
from scans.targets import save_target
from scans.triage.deciding import decide
from support_end.models import System, Version
from tests.advisories import advisory, load
from tests.factories import AuditFactory, MembershipFactory, PartyFactory, ProjectFactory, TargetFactory, join
from tests.recurrence.builders import make_job
from tests.scans.builders import run_all, sbom, scan

PACKAGE = "common-lib"  # every project holds it


def furnish(word, *, shared="shared"):
    """Fills the current tenant; gives the project's manager. `shared` names what the whole tenant sees."""
    load(advisory("GHSA-common", PACKAGE, fixed="2.0"), advisory("GHSA-other", "other-lib"))
    project = ProjectFactory(key=word, name=f"{word} project")
    manager = join(project, "manager", email=f"{shared}-{uuid4().hex[:8]}@example.com", name=shared)
    PartyFactory(project=project, name=f"{word} desk", email=f"{word}@example.com")
    target = furnish_scans(project, manager, word, shared)
    furnish_jobs(target, manager, word)
    furnish_tenant(target, manager, f"{shared}-{project.pk}")
    furnish_alerts(target, manager, word)
    schedule = Schedule(name=f"{word} schedule", cron="0 2 * * 1", selector="project", scope=project)
    run_now(save_schedule(schedule, notify=[manager.user]), force=True, by=manager.user)
    assert run_duty("tick") == []
    run_all()
    assert run_duty("sweep") == []
    return manager


def furnish_scans(project, manager, word, shared):
    target = save_target(TargetFactory.build(project=project, name=f"{word} target"), by=None, tags=[shared])
    set_recipients(target, [{"party_role": "vulnerability-contact"}], by=manager.user)
    purls = (f"pkg:pypi/{name}@1.0" for name in (PACKAGE, "other-lib", f"{word}-lib"))
    run = scan(target, sbom(*purls), name=f"{word}.json")
    Fix.objects.create(run=run, path=f"{word}.txt", package=PACKAGE, version="1.0", patch=word)
    decide(target.findings.filter(package="other-lib"), verdict="accepted", reason=word, by=manager.user)
    return target


def furnish_jobs(target, manager, word):
    project, due = target.project, {"unit": "monthly", "starts_at": "2020-01-31 09:00"}
    audit = AuditFactory(project=project, name=f"{word} audit")
    form = make_job(
        project, manager, name=f"{word} form", kind="questionnaire", questions=[word], audit=audit
    )
    save_answers(form, {form.questions.get(): word}, by=manager.user)
    add_evidence(form, by=manager.user, file=ContentFile(word.encode(), f"{word}.txt"))
    recurrence = due | {"auto_execute": True}
    make_job(project, manager, name=f"{word} job", kind="scan", target=target, recurrence=recurrence)


def furnish_alerts(target, manager, word):
    project = target.project
    message = Notification.objects.filter(project=project, kind="scan_alert").get()
    Attempt.objects.create(notification=message, finished_at=timezone.now(), outcome="refused", reply=word)
    Notification.objects.filter(pk=message.pk).update(result="failed", error=word, available_at=None)
    acknowledge(message, by=Address(manager.user.email, word), via="api")
    channel = Channel(project=project, name=f"{word} channel")
    save_channel(channel, url=f"https://{word}.example/hook", secret=new_secret())
    case = Case(project=project, title=f"{word} case", aware_at=timezone.now() - timedelta(hours=13))
    open_case(case, by=manager.user, findings=list(target.findings.all()))


def furnish_tenant(target, manager, name):
    admin = MembershipFactory(role="admin", user__name=name)
    ApiKey(membership=admin, name=name).issue()
    feed_url(admin)
    invite(email=f"{name}@example.com", role="member", by=admin.user)
    save_credential(Credential(name=name, host="git.example"), secret="a token")
    save_schedule(Schedule(name=name, cron="0 3 * * 1", selector="explicit"), targets=[target])
    product = System.objects.create(name=name)
    product.projects.add(target.project)
    soon = timezone.localdate() + timedelta(days=20)
    Version.objects.create(system=product, version=name, support_end=soon).targets.add(target)


def every_row():
    """The whole database, as {(model, id): columns}."""
    with system("command"):
        return {
            (model, row[model._meta.pk.attname]): row
            for model in apps.get_models(include_auto_created=True)
            for row in model._base_manager.values()
        }
