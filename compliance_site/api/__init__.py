from compliance_site.api import imports, me, parties, people, projects, proof

__all__ = ["imports", "me", "parties", "people", "projects", "proof"]
