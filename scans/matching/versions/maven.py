"""Maven's order, in which a hyphen, a qualifier or a change from letters to digits opens a lesser group."""

import re

from scans.matching.versions.keys import Key, trimmed

# Maven orders any text. We leave out placeholders, ranges and words such as LATEST.
VERSION = re.compile(r"(?=.*\d|\w+[.-]release)\w[\w.+~-]*(?<!\+)")
PARTS = re.compile(r"([.-]?)(\d+|[^\d.-]+|(?<=[.-]))")
EARLY, END, LATE, LESSER_NUMBER, NUMBER = range(5)
STAGES = {"alpha": 0, "beta": 1, "milestone": 2, "rc": 3, "cr": 3, "snapshot": 4}
INITIALS = re.compile(r"(?<![^\d.-])[abm](?=\d)")
LONG_FORMS = {"a": "alpha", "b": "beta", "m": "milestone"}
RELEASED = (END, 0)
PADDING = [(NUMBER, 0), (LESSER_NUMBER, 0), RELEASED]


def key(version: str) -> Key | None:
    if not VERSION.fullmatch(version := version.lower()):
        return None
    parts: Key = ()
    for separator, text in PARTS.findall(INITIALS.sub(lambda found: LONG_FORMS[found[0]], version)):
        if text and not text.isdigit():
            parts = (*trimmed(parts, PADDING), qualifier(text))
        elif separator == "." or not parts:
            parts = (*parts, (NUMBER, int(text or 0)))
        else:
            parts = (*trimmed(parts, PADDING), (LESSER_NUMBER, int(text or 0)))
    return (*trimmed(parts, PADDING), (END,))


def qualifier(word: str) -> Key:
    if word in STAGES:
        return (EARLY, STAGES[word])
    if word in ("ga", "final", "release"):
        return RELEASED
    return (LATE, "" if word == "sp" else word)
