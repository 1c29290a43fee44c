from compliance_site.admin import audits, installation, invitations, keys, members, participants, projects

__all__ = ["audits", "installation", "invitations", "keys", "members", "participants", "projects"]
