"""What a file's path says about it."""

import re

# Installed copies repeat what the lock file says, and bring the lock files of other people's projects.
SKIPPED_FOLDERS = frozenset(
    {".git", ".hg", ".svn", "node_modules", "site-packages", ".venv", ".tox", "__pycache__", "__MACOSX"}
)

LOCK_FILES = {
    "package-lock.json": r"package-lock\.json|npm-shrinkwrap\.json",
    "yarn.lock": r"yarn\.lock",
    "pnpm-lock.yaml": r"pnpm-lock\.yaml",
    "requirements.txt": r"[^/]*requirements[^/]*\.(?:txt|lock|pip)|requirements/[^/]*\.(?:txt|pip)",
    "Pipfile.lock": r"pipfile\.lock",
    "poetry.lock": r"poetry\.lock",
    "pdm.lock": r"pdm\.lock",
    "uv.lock": r"uv\.lock",
    "pylock.toml": r"pylock\.(?:[^/]+\.)?toml",
    "Cargo.lock": r"cargo\.lock",
    "go.mod": r"go\.mod",
    "gradle.lockfile": r"[^/]*gradle\.lockfile|dependency-locks/[^/]*\.lockfile",
    "pom.xml": r"pom\.xml",
    "packages.lock.json": r"packages\.(?:[^/]+\.)?lock\.json",
    "composer.lock": r"composer\.lock",
    "Gemfile.lock": r"gemfile[^/]*\.lock|[^/]*\.gemfile\.lock|gems\.locked",
}
PYTHON_LOCKS = ("requirements.txt", "Pipfile.lock", "poetry.lock", "pdm.lock", "uv.lock", "pylock.toml")
# Each manifest, and the lock files that can stand for it.
MANIFESTS = {
    r"package\.json": ("package-lock.json", "yarn.lock", "pnpm-lock.yaml"),
    r"pyproject\.toml|setup\.py|setup\.cfg|pipfile|requirements[^/]*\.in": PYTHON_LOCKS,
    r"cargo\.toml": ("Cargo.lock",),
    r"build\.gradle(?:\.kts)?": ("gradle.lockfile",),
    r"[^/]*\.(?:cs|fs|vb)proj|packages\.config": ("packages.lock.json",),
    r"composer\.json": ("composer.lock",),
    r"gemfile|gems\.rb|[^/]*\.gemspec": ("Gemfile.lock",),
}


def _ending(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:^|/)(?:{pattern})\Z", re.I)


def _any_of(patterns: list[str]) -> re.Pattern[str]:
    """A match's `lastindex` tells which pattern it was, counted from 1."""
    return _ending("|".join(f"({pattern})" for pattern in patterns))


LOCK = _any_of(list(LOCK_FILES.values()))
MANIFEST = _any_of(list(MANIFESTS))
SBOM_OR_REPORT = _ending(
    r"(?:[^/]*[._-])?(?:sbom|cdx|cyclonedx|spdx3?|sarif)\.(?:json|xml)|[^/]*\.(?:cdx|spdx|sarif)|bom\.(?:json|xml)"
)
# These hold or list third-party code that no reader here covers.
UNSUPPORTED = _ending(
    r"bun\.lockb?|deno\.lock|pubspec\.lock|mix\.lock|rebar\.lock|conan\.lock|conanfile\.(?:txt|py)|vcpkg\.json"
    r"|podfile\.lock|package\.resolved|cartfile\.resolved|gopkg\.lock|glide\.lock|paket\.lock|renv\.lock"
    r"|conda-lock\.yml|pixi\.lock|stack\.yaml\.lock|cabal\.project\.freeze|build\.sbt|oci-layout"
    r"|[^/]*\.spdx\.(?:ya?ml|rdf)|(?!(?:gradle|maven)-wrapper\.)[^/]*\.(?:jar|war|ear|aar|whl|nupkg)"
)
ARCHIVES = (".zip", ".tar", ".tgz", ".tbz2", ".txz", ".gz", ".bz2", ".xz")
RECOGNISED_BY_CONTENT = (".json", ".jsonld", ".xml", ".txt")


def lock_format(path: str) -> str:
    match = LOCK.search(path)
    return list(LOCK_FILES)[match.lastindex - 1] if match and match.lastindex else ""


def locks_for(path: str) -> tuple[str, ...]:
    """The lock files that can stand for this manifest; none if it is no manifest."""
    match = MANIFEST.search(path)
    return list(MANIFESTS.values())[match.lastindex - 1] if match and match.lastindex else ()


def is_archive(path: str) -> bool:
    return path.lower().endswith(ARCHIVES)


def is_expected(path: str) -> bool:
    """Whether the name promises a document, so that failing to read one is a fault."""
    return bool(LOCK.search(path) or SBOM_OR_REPORT.search(path))


def wanted(path: str) -> bool:
    """Whether this member of an archive, folder or repository might be worth reading."""
    *folders, name = path.split("/")
    if name.startswith("._") or not SKIPPED_FOLDERS.isdisjoint(folders):
        return False
    return name.lower().endswith(RECOGNISED_BY_CONTENT + ARCHIVES) or any(
        pattern.search(path) for pattern in (LOCK, MANIFEST, SBOM_OR_REPORT, UNSUPPORTED)
    )
