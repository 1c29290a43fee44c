"""Data for `core/bars.html`: stacked bars in plain HTML, so that each is a link and prints."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db.models import TextChoices


class Column(NamedTuple):
    label: str
    url: str
    parts: dict[TextChoices, int]  # from the top down; a part's value names its colour

    @property
    def total(self) -> int:
        return sum(self.parts.values())


def bar_chart(columns: Iterable[Column]) -> dict[str, Any]:
    columns = list(columns)
    return {
        "columns": columns,
        "most": max([1, *(column.total for column in columns)]),
        "legend": list(dict.fromkeys(part for column in columns for part in column.parts)),
    }
