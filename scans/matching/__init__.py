"""Which advisories affect which versions. Nothing here imports Django."""

from scans.matching.matches import Match

__all__ = ["Match"]
