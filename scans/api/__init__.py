from scans.api import feeds

__all__ = ["feeds"]
