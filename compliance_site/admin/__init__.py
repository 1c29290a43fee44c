from compliance_site.admin import (
    audits,
    installation,
    invitations,
    keys,
    members,
    participants,
    projects,
    proof,
)

__all__ = ["audits", "installation", "invitations", "keys", "members", "participants", "projects", "proof"]
