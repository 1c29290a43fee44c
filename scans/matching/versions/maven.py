"""Maven's order as OSV applies it, where a hyphen, or a change between letters and digits, opens a group."""

import re

from scans.matching.versions.keys import Key, trimmed

# Maven orders any text. We leave out placeholders, ranges and words such as LATEST.
VERSION = re.compile(r"(?=.*\d|\w+[.-]release)\w[\w.+~-]*(?<!\+)")
PARTS = re.compile(r"([.-]?)(\d+|[^\d.-]+|(?<=[.-]))")
INITIALS = re.compile(r"(?<![^\d.-])[abm](?=\d)")
LONG_FORMS = {"a": "alpha", "b": "beta", "m": "milestone"}
STAGES = {"alpha": 0, "beta": 1, "milestone": 2, "rc": 3, "cr": 3, "snapshot": 4}

# A part is (side, kind, value). Its side says how it compares with a version that ends there.
BEFORE, LEVEL, AFTER = range(3)
WORD, GROUP_WORD, GROUP_NUMBER, NUMBER = range(4)
ZEROS = [(LEVEL, NUMBER, 0), (LEVEL, GROUP_NUMBER, 0)]
PADDING = [*ZEROS, (LEVEL, WORD, 0), (LEVEL, GROUP_WORD, 0)]


def key(version: str) -> Key | None:
    if not VERSION.fullmatch(version := version.lower()):
        return None
    parts: Key = ()
    for separator, text in PARTS.findall(INITIALS.sub(lambda found: LONG_FORMS[found[0]], version)):
        opens_group = bool(parts) and separator != "."
        parts = (*(trimmed(parts, PADDING) if opens_group else parts), part(text or "0", opens_group))
    # A zero takes the side of what follows it: 1.0.rc is before 1, and 1.0.1 after.
    ordered: list[Key] = [(LEVEL,)]
    for each in reversed(trimmed(parts, PADDING)):
        ordered.append((ordered[-1][0], *each[1:]) if each in ZEROS else each)
    return tuple(reversed(ordered))


def part(text: str, opens_group: bool) -> Key:
    if text.isdigit():
        return (AFTER if int(text) else LEVEL, GROUP_NUMBER if opens_group else NUMBER, int(text))
    kind = GROUP_WORD if opens_group else WORD
    if text in STAGES:
        return (BEFORE, kind, STAGES[text])
    if text in ("ga", "final", "release"):
        return (LEVEL, kind, 0)
    return (AFTER, kind, "" if text == "sp" else text)
