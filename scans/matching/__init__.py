"""Which advisories affect which versions. Nothing here imports Django."""
