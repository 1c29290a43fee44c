"""How much of a source was checked, and why the rest was not."""

from collections import defaultdict

from msgspec import Struct
from msgspec.structs import replace

from scans.engine.observations import Answers, Source
from scans.problems import Problem, gettext_noop

NAMED_PER_CAUSE = 20
MORE = gettext_noop("The same goes for %(count)s more.")
NO_COMPONENTS = gettext_noop("It lists no components, so nothing was checked.")
NONE_CHECKED = gettext_noop("0 of %(count)s components could be checked.")


class Tally(Struct):
    checked: int
    unchecked: int
    partial: bool
    problems: list[Problem]
    failure: Problem | None


def tally(source: Source, answers: Answers) -> Tally:
    unchecked = [(each, answer) for each, answer in answers.items() if isinstance(answer, Problem)]
    checked, gaps = len(answers) - len(unchecked), source.gaps()
    reasons = [
        replace(reason, path=each.purl or f"{each.name} {each.version}".strip()) for each, reason in unchecked
    ]
    failure = None
    if not checked and not source.reports():
        failure = Problem(NONE_CHECKED, {"count": len(unchecked)}) if unchecked else Problem(NO_COMPONENTS)
    return Tally(checked, len(unchecked), bool(gaps), abridged([*gaps, *reasons]), failure)


def abridged(problems: list[Problem]) -> list[Problem]:
    by_cause = defaultdict(list)
    for problem in problems:
        by_cause[problem.text].append(problem)
    kept = []
    for alike in by_cause.values():
        kept += alike[:NAMED_PER_CAUSE]
        if len(alike) > NAMED_PER_CAUSE:
            kept.append(Problem(MORE, {"count": len(alike) - NAMED_PER_CAUSE}))
    return kept
