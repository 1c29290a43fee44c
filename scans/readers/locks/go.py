"""go.mod, with each replaced module counted as its replacement."""

import re
from collections.abc import Iterator

from scans.problems import Problem, Refusal, gettext_noop
from scans.readers import purls
from scans.readers.contents import Component
from scans.readers.syntax import bad_line, lines

OTHER_DIRECTIVES = {"module", "go", "toolchain", "godebug", "exclude", "retract", "tool", "ignore"}
WORD = re.compile(r'//.*|"[^"]*"|`[^`]*`|=>|[()]|(?:(?!//|=>)[^\s()])+')
BEFORE_FULL_LISTS = re.compile(r"1\.(?:\d|1[0-6])(?!\d)")
OLD_GO = gettext_noop(
    "Before Go 1.17, go.mod leaves out some indirect dependencies. Scan an SBOM of the build."
)


def read(data: bytes) -> Iterator[Component | Problem]:
    required: list[tuple[str, ...]] = []
    replaced: dict[tuple[str, ...], tuple[str, ...]] = {}
    is_old = False
    for number, line, words in _directives(data):
        match words:
            case ["require", module, version]:
                required.append((module, version))
            case ["replace", *sides] if "=>" in sides[1:3] and sides[-1] != "=>":
                arrow = sides.index("=>")
                replaced[tuple(sides[:arrow])] = tuple(sides[arrow + 1 :])
            case ["go", version]:
                is_old = bool(BEFORE_FULL_LISTS.match(version))
            case [directive, *_] if directive not in OTHER_DIRECTIVES:
                raise bad_line(number, line)
    for requirement in required:
        module, *versions = replaced.get(requirement) or replaced.get(requirement[:1]) or requirement
        if versions:  # a replacement without one is a local folder
            yield purls.component("golang", module, versions[0])
    if is_old and required:
        yield Problem(OLD_GO)


def _directives(data: bytes) -> Iterator[tuple[int, str, list[str]]]:
    """Each line's words, led by the directive of the block that it is in."""
    block: list[str] = []
    for number, line in lines(data):
        match [word.strip('"`') for word in WORD.findall(line) if not word.startswith("//")]:
            case [directive, "("]:
                block = [directive]
            case [")"] | [_, "(", ")"]:
                block = []
            case [_, *_] as words:
                yield number, line, block + words
    if block:
        raise Refusal(gettext_noop("The file is cut short."))
