from compliance_site.api import imports, me, parties, people, projects

__all__ = ["imports", "me", "parties", "people", "projects"]
