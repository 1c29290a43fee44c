from compliance_site.api import me, parties, people, projects

__all__ = ["me", "parties", "people", "projects"]
