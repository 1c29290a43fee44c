"""The package manager's command for an upgrade. We show it, and never run it."""

import shlex
from pathlib import PurePosixPath

from scans.readers.contents import Component

COMMANDS = {
    "package-lock.json": "npm install {name}@{new}",
    "yarn.lock": "yarn add {name}@{new}",
    "pnpm-lock.yaml": "pnpm update {name}@{new}",
    "requirements.txt": "pip-compile --generate-hashes --upgrade-package {name}=={new} ./{stem}.in",
    "Pipfile.lock": "pipenv install {name}=={new}",
    "poetry.lock": "poetry add {name}=={new}",
    "pdm.lock": "pdm add {name}=={new}",
    "uv.lock": "uv lock --upgrade-package {name}=={new}",
    "pylock.toml": "uv pip compile pyproject.toml --upgrade-package {name}=={new} -o ./{stem}.toml",
    "Cargo.lock": "cargo update --package {name}@{old} --precise {new}",
    "go.mod": "go get {name}@v{new}",
    "gradle.lockfile": "gradle dependencies --update-locks {name}",
    "pom.xml": "mvn versions:use-dep-version -Dincludes={name} -DdepVersion={new} -DforceVersion=true",
    "packages.lock.json": "dotnet add package {name} --version {new}",
    "composer.lock": "composer update {name}:{new} --with-dependencies",
    "Gemfile.lock": "bundle update --conservative {name}",
}
GO_ITSELF = "go get go@{new}"


def upgrade_command(path: str, format: str, component: Component, upgrade: str) -> str:
    """To be run at the source's root. Empty for an SBOM, or a name that would pass for an option."""
    if format not in COMMANDS or component.name.startswith("-") or upgrade.startswith("-"):
        return ""
    file = PurePosixPath(path)
    template = GO_ITSELF if (format, component.name) == ("go.mod", "stdlib") else COMMANDS[format]
    values = {
        "name": component.name,
        "old": component.version,
        "new": upgrade.removeprefix("v"),
        "stem": file.stem,
    }
    command = shlex.join(word.format_map(values) for word in template.split())
    return f"cd {shlex.quote(f'./{file.parent}')} && {command}" if file.parent.name else command
