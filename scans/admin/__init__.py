from scans.admin import feeds

__all__ = ["feeds"]
