"""Where a requirements file pins a version that can be changed as text."""

import re
from collections.abc import Iterator

from scans.fixes.patches import Pin
from scans.matching.ecosystems import package_key

# `rest` runs to the end of the logical line, across backslashes.
PINNED = re.compile(
    rb"^(?:\xef\xbb\xbf)?[ \t]*(?P<name>[A-Za-z0-9][\w.-]*)[ \t]*(?:\[[^\]\n]*\])?[ \t]*\(?===?[ \t]*"
    rb"(?P<version>[\w.!+-]+)(?P<rest>(?:\\\r?\n|[^\n#])*)",
    re.MULTILINE,
)


def pins(content: bytes) -> Iterator[Pin]:
    for line in PINNED.finditer(content):
        # A hash belongs to the old release, and a further bound may exclude the new one.
        if b"--hash" not in line["rest"] and not line["rest"].lstrip().startswith((b",", b"*")):
            yield Pin(
                package_key("PyPI", line["name"].decode()), line["version"].decode(), *line.span("version")
            )
