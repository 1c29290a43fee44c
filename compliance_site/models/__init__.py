from compliance_site.models.proof import Chain, Seal

__all__ = ["Chain", "Seal"]
