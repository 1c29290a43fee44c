"""Makes work on demand, and notes what mail it owes. That account never reads the ledger."""

import time
from dataclasses import dataclass
from datetime import timedelta
from itertools import cycle

import requests
from dateutil.relativedelta import relativedelta
from django.db import transaction
from django.utils import timezone

from alerts.models.ledger import Notification
from compliance_site.people.keys import issue_key
from core.models import ApiKey, Membership, Participant, Project
from core.tenancy.identity import in_tenant
from recurrence.models.jobs import Job
from recurrence.models.rounds import Round
from recurrence.models.schedules import Firing, Schedule
from recurrence.schedules.saving import save_schedule
from scans.models.runs import Run
from scans.models.targets import Target
from scans.targets import save_target
from tests import advisories
from tests.factories import PartyFactory, ProjectFactory, TenantFactory, join
from tests.faults.mail import NO_SUCH_DOMAIN
from tests.faults.processes import wait_until
from tests.scans.builders import sbom

TENANTS = 3
HARMLESS = [f"pkg:pypi/harmless-{number}@1.0" for number in range(30)]


@dataclass
class Team:
    project: Project
    manager: Membership
    engineer: Participant
    gone: Participant  # the mail server refuses this address
    desk: str
    key: str
    upstream: Job  # never finished, so the jobs that wait for it advance without a reminder


def new_team(number):
    with in_tenant(TenantFactory().pk):
        project, domain = ProjectFactory(), f"tenant{number}.example"
        manager = join(project, "manager", email=f"manager@{domain}")
        engineer = join(project, email=f"engineer@{domain}")
        gone = join(project, email=f"gone{number}{NO_SUCH_DOMAIN}")
        return Team(
            project,
            manager,
            *(project.participants.get(user=member.user) for member in (engineer, gone)),
            desk=PartyFactory(project=project, email=f"psirt@{domain}").email,
            key=issue_key(ApiKey(membership=manager)),
            upstream=Job.objects.create(project=project, key="upstream", name="Upstream"),
        )


class Workload:
    def __init__(self, site):
        self.site = site
        self.teams = [new_team(number) for number in range(TENANTS)]
        self.turns = cycle(self.teams)
        self.owed = set()  # of (address, what the subject names)
        self.next_due = {}  # by job
        self.targets = {}  # each with whether its upload is vulnerable
        self.schedules = {}  # each with its targets
        self.due_at = timezone.now().replace(microsecond=0) - timedelta(minutes=1)
        advisories.load(advisories.advisory("TEST-1", "widget", fixed="2.0"))

    def add_jobs(self, count, *, queued=False):
        self.insert([(next(self.turns), None) for _ in range(count)], queued=queued)

    @transaction.atomic
    def insert(self, teams_and_targets, *, queued=False):
        """In bulk, since saving each job would take longer than all the faults."""
        jobs, people = [], []
        for number, (team, target) in enumerate(teams_and_targets, len(self.next_due)):
            job = Job(tenant_id=team.project.tenant_id, project=team.project, key=f"job-{number}")
            job.name, job.next_due_at = job.key, self.due_at
            job.repeats, job.unit, job.time_zone, job.anchor = True, "monthly", "UTC", self.due_at.isoformat()
            if target:
                job.name, job.kind, job.target, job.auto_execute = target.name, "scan", target, True
            if queued:
                job.status, job.upstream = "queued", team.upstream
            jobs.append(job)
            people += [(job, person) for person in [team.engineer, team.gone][: 1 if number % 50 else 2]]
        Job.objects.bulk_create(jobs)
        link = Job.assignees.through
        link.objects.bulk_create(link(job=job, participant=person) for job, person in people)
        now = timezone.now()
        Round.objects.bulk_create(
            Round(tenant_id=job.tenant_id, job=job, number=1, due_at=now, started_at=now) for job in jobs
        )
        self.next_due |= {job.pk: self.due_at + relativedelta(months=1) for job in jobs}
        self.owed |= {(person.user.email, job.name) for job, person in people if not queued}

    def upload(self, count):
        """Each to a new target, by HTTP. Gives the seconds that each request took."""
        return [self.upload_for(next(self.turns)) for _ in range(count)]

    def upload_for(self, team):
        number, manager = len(self.targets), team.manager.user
        name, vulnerable = f"target-{number}", number % 10 != 9
        with in_tenant(team.project.tenant_id):
            listed = [{"party_role": "vulnerability-contact"}, {"participant": manager.email}]
            target = Target(project=team.project, key=name, name=name)
            save_target(target, by=None, recipients=listed)
        content = sbom(f"pkg:pypi/widget@{1 if vulnerable else 2}.0", *HARMLESS)
        started = time.monotonic()
        requests.post(
            f"{self.site.url}/api/v1/targets/{target.uid}/scans/",
            files={"file": ("bom.json", content)},
            headers={"X-Api-Key": team.key},
            timeout=120,
        ).raise_for_status()
        seconds = time.monotonic() - started
        self.targets[target] = vulnerable
        if vulnerable:
            self.owed |= {(team.desk, name), (manager.email, name)}
        if number % 5 == 0:
            self.insert([(team, target)])
        return seconds

    def add_schedules(self):
        """One for each tenant, due now. Their rescans must alert nobody again."""
        for team in self.teams:
            name = f"schedule-{len(self.schedules)}"
            targets = [target for target in self.targets if target.project == team.project]
            far_month = (self.due_at.month + 5) % 12 + 1
            with in_tenant(team.project.tenant_id):
                schedule = Schedule(key=name, name=name, cron=f"0 2 1 {far_month} *", selector="explicit")
                save_schedule(schedule, targets=targets, notify=[team.manager.user])
                Schedule.objects.filter(pk=schedule.pk).update(next_run_at=self.due_at)
            self.schedules[schedule] = targets
            self.owed.add((team.manager.user.email, name))

    def top_up(self, jobs, uploads):
        self.add_jobs(max(jobs - len(self.next_due), 0))
        self.upload(max(uploads - len(self.targets), 0))

    def due_jobs(self):
        return Job.objects.filter(next_due_at__lte=self.due_at, error="")

    def outstanding(self):
        """In the order in which one causes the next, so that none slips between two counts."""
        return [
            Schedule.objects.filter(next_run_at__lte=self.due_at).count(),
            self.due_jobs().count(),
            Run.objects.filter(available_at__isnull=False).count(),
            Firing.objects.filter(result=Firing.Result.RUNNING).count(),
            Notification.objects.filter(available_at__isnull=False).count(),
        ]

    def drain(self):
        """Waits for as long as the work moves."""
        while any(left := self.outstanding()):
            wait_until(f"the work moves on from {left}", lambda: self.outstanding() != left, every=0.25)
