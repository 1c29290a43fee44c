"""The local mirror of OSV and KEV: filling it, keeping it fresh, and asking it."""
