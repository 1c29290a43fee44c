"""Changing versions in a file's bytes, and the change as a unified diff."""

import difflib
import io
import json
from collections.abc import Iterable
from typing import NamedTuple


class Pin(NamedTuple):
    """Where a file states a package's version. Several packages may share one place."""

    package: str
    version: str
    start: int
    end: int


def rewrite(content: bytes, pins: Iterable[Pin], version: str) -> bytes:
    pieces, position = [], 0
    for start, end in sorted({(pin.start, pin.end) for pin in pins}):
        pieces += [content[position:start], version.encode()]
        position = end
    return b"".join([*pieces, content[position:]])


def diff(path: str, before: bytes, after: bytes) -> str:
    """For `git apply` or `patch -p1`. Raises UnicodeDecodeError if the lines shown are not UTF-8."""
    old, new = io.BytesIO(before).readlines(), io.BytesIO(after).readlines()
    lines = difflib.diff_bytes(difflib.unified_diff, old, new, _label(f"a/{path}"), _label(f"b/{path}"))
    ended = (line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)
    return b"".join(ended).decode()


def _label(path: str) -> bytes:
    plain = path.isprintable() and not {" ", '"', "\\"} & set(path)
    return (path if plain else json.dumps(path, ensure_ascii=False)).encode()


def combine(patches: Iterable[str]) -> str:
    """A run's patches as one. Packages that share a version property share a patch."""
    return "".join(dict.fromkeys(patches))
