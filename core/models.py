from core.outbound.models import Credential
from core.projects.history import Change
from core.projects.models import Audit, Participant, Party, PartyRole, Project
from core.tenancy.invitations import Invitation
from core.tenancy.members import ApiKey, Membership
from core.tenancy.models import Tenant, User
from core.work.pulses import Pulse

__all__ = [
    "ApiKey",
    "Audit",
    "Change",
    "Credential",
    "Invitation",
    "Membership",
    "Participant",
    "Party",
    "PartyRole",
    "Project",
    "Pulse",
    "Tenant",
    "User",
]
