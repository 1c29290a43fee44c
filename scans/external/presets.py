"""How ops describe a tool, and the descriptions that we ship. None of these uses the network."""

import shlex

from msgspec import Struct


class Tool(Struct, forbid_unknown_fields=True, frozen=True):
    command: list[str]  # {source} stands for the folder to scan
    env: dict[str, str] = {}
    exit_codes: tuple[int, ...] = (0,)
    # The file names that it reads, such as *.py. With none, it is taken to read dependencies.
    files: list[str] = []
    # Phrases on standard error with which it admits to having skipped something.
    complaints: list[str] = []


PRESETS = {
    "syft": Tool(
        shlex.split("syft scan dir:{source} --source-name source --output cyclonedx-json"),
        env={
            "SYFT_CHECK_FOR_APP_UPDATE": "false",
            "SYFT_FILE_METADATA_SELECTION": "none",
            "SYFT_GOLANG_USE_PACKAGES_LIB": "false",  # it would run the go command, which downloads
            "SYFT_JAVASCRIPT_INCLUDE_DEV_DEPENDENCIES": "true",
        },
    ),
    "osv-scanner": Tool(
        shlex.split(
            "osv-scanner scan source --offline --no-resolve --no-call-analysis=all --no-ignore"
            " --config /dev/null --all-packages --format json --recursive {source}"
        ),
        exit_codes=(0, 1),
        complaints=["could not load db", "Error during extraction"],
    ),
    "trivy": Tool(
        shlex.split(
            "trivy filesystem --scanners vuln --skip-db-update --skip-java-db-update --offline-scan"
            " --include-dev-deps --list-all-pkgs --format json {source}"
        ),
        env={
            "TRIVY_CACHE_BACKEND": "memory",
            "TRIVY_DISABLE_TELEMETRY": "true",
            "TRIVY_SKIP_VERSION_CHECK": "true",
        },
    ),
    "grype": Tool(
        shlex.split("grype dir:{source} --output json"),
        env={"GRYPE_CHECK_FOR_APP_UPDATE": "false", "GRYPE_DB_AUTO_UPDATE": "false"},
    ),
    "bandit": Tool(
        # A source's own .bandit file could name a file to overwrite.
        shlex.split("bandit --ini /dev/null --quiet --format sarif --recursive {source}"),
        exit_codes=(0, 1),
        files=["*.py"],
    ),
}
