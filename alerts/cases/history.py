"""A case's events in words, for its page and for the evidence pack."""

from datetime import datetime
from typing import Any

from django.utils.text import capfirst

from alerts.cases.checks import TIMES
from alerts.cases.keeping import TRACKED
from alerts.cases.mail import local
from alerts.cases.stages import Track
from alerts.models.cases import Case, CaseEvent


def shown(name: str, value: Any) -> str:
    if not value:
        return "—"
    if name in TIMES:
        return local(datetime.fromisoformat(value))
    if name == "track":
        return str(Track(value).label)
    return ", ".join(value) if isinstance(value, list) else str(value)


def changes_in(event: CaseEvent) -> list[str]:
    lines = []
    for field in (Case._meta.get_field(name) for name in TRACKED if name in event.changes):
        before, after = (event.changes[field.name][side] for side in ("before", "after"))
        earlier = f"{shown(field.name, before)} → " if before else ""
        lines.append(f"{capfirst(field.verbose_name)}: {earlier}{shown(field.name, after)}")  # type: ignore[union-attr]
    return lines
