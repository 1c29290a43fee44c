"""What all reports share: how a result is trimmed, names its package, and keeps its identity."""

from collections import Counter
from collections.abc import Iterable
from hashlib import sha256

from msgspec.structs import replace

from scans.problems import Refusal, gettext_noop
from scans.readers import purls
from scans.readers.contents import Component, Result
from scans.readers.limits import MAX_NAME_LENGTH, capped
from scans.severity import from_score

MAX_ID_LENGTH = 200
MAX_IDS = 100
# How scanners call each kind of package, for reports that give no purl.
PACKAGE_TYPES = {
    "npm": ("npm", "yarn", "pnpm", "bun", "node-pkg"),
    "pypi": ("pypi", "python", "pip", "pipenv", "poetry", "uv", "python-pkg"),
    "maven": ("maven", "java-archive", "jar", "pom", "gradle", "sbt"),
    "golang": ("go", "go-module", "gomod", "gobinary"),
    "cargo": ("crates.io", "rust-crate", "cargo", "rustbinary"),
    "gem": ("rubygems", "gem", "bundler", "gemspec"),
    "nuget": ("nuget", "dotnet", "dotnet-core", "packages-props"),
    "composer": ("packagist", "php-composer", "composer", "composer-vendor"),
    "deb": ("deb", "debian", "ubuntu"),
    "apk": ("apk", "alpine", "wolfi", "chainguard"),
    "rpm": ("rpm", "redhat", "red hat", "centos", "rocky", "alma", "almalinux", "amazon", "oracle", "fedora"),
}
PURL_TYPES = {word: type for type, words in PACKAGE_TYPES.items() for word in words}


def package(purl: str | None, kind: str | None, name: str | None, version: str | None) -> Component:
    return purls.reported(purl, PURL_TYPES.get((kind or "").strip().lower(), ""), name or "", version or "")


def distinct_ids(ids: Iterable[str | None]) -> tuple[str, ...]:
    found = tuple(dict.fromkeys(id.strip()[:MAX_ID_LENGTH] for id in ids if id and id.strip()))
    if not found:
        raise Refusal(gettext_noop("One of its entries names no vulnerability or rule."))
    return found[:MAX_IDS]


def result(
    ids: Iterable[str | None],
    severity: str,
    component: Component | None = None,
    *,
    summary: str | None = None,
    fixed_version: str | None = None,
    file: str | None = None,
    line: int | None = None,
    fingerprint: str = "",
    suppressed: bool = False,
) -> Result:
    return Result(
        distinct_ids(ids),
        severity,
        component,
        summary=" ".join((summary or "")[:MAX_NAME_LENGTH].split()),
        fixed_version=(fixed_version or "")[:MAX_ID_LENGTH],
        file=(file or "")[-MAX_NAME_LENGTH:],
        line=line if line and 0 < line < 2**31 else None,
        fingerprint=fingerprint,
        suppressed=suppressed,
    )


def told_apart(entries: Iterable[Result]) -> list[Result]:
    """Give each result without a package a fingerprint that no other of its rule and file has.

    Those that look the same are numbered from the top of the file, which a move of all their lines keeps.
    """
    results = capped(entries)
    seen: Counter[tuple[str, str, str]] = Counter()
    for index, found in sorted(enumerate(results), key=lambda pair: pair[1].line or 0):
        if found.component is None:
            seen[key := (found.ids[0], found.file, found.fingerprint)] += 1
            digest = sha256(f"{seen[key]} {found.fingerprint}".encode()).hexdigest()[:32]
            results[index] = replace(found, fingerprint=digest)
    return results


def scored(score: object) -> str:
    """The severity of a CVSS score, which reports give as a number or as text."""
    try:
        return from_score(float(str(score)))
    except ValueError:
        return "unknown"
