"""Stored problems, told in the reader's language."""

from typing import Any

import msgspec
from django.utils.translation import gettext

from scans.problems import Problem


def stored(problem: Problem) -> dict[str, Any]:
    return msgspec.structs.asdict(problem)


def say(problem: Problem | dict[str, Any]) -> str:
    return (problem if isinstance(problem, Problem) else Problem(**problem)).say(gettext)
