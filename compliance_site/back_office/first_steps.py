"""What an admin of an empty installation should do first."""

from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _

from alerts.transports import mail_configured
from core.models import Membership, Project
from recurrence.models.jobs import Job
from scans.models.targets import Target


class FirstStep(NamedTuple):
    done: bool
    label: str
    url: str


def first_steps(member: Membership) -> list[FirstStep]:
    """None once there is a job and a target, or for someone who could not take them."""
    has_job, has_target = Job.objects.exists(), Target.objects.exists()
    if member.role != Membership.Role.ADMIN or (has_job and has_target):
        return []
    steps = [
        (mail_configured(), _("Set EMAIL_URL, and send a test mail"), "alerts_notification_changelist"),
        (Membership.objects.count() > 1, _("Invite your colleagues"), "core_invitation_changelist"),
        (Project.objects.exists(), _("Create a project, and add its people"), "core_project_add"),
        (has_target, _("Add a target, and upload an SBOM or a lock file"), "scans_target_add"),
        (has_job, _("Plan a recurring job"), "recurrence_job_add"),
    ]
    return [FirstStep(done, label, reverse(f"admin:{name}")) for done, label, name in steps]
