"""What the version orders have in common."""

from collections.abc import Container, Iterable
from typing import Any, TypeVar

Key = tuple[Any, ...]
Part = TypeVar("Part")


def trimmed(parts: Iterable[Part], padding: Container[object] = (0,)) -> tuple[Part, ...]:
    """Drop the trailing parts that make no difference, so that 1.0 equals 1.0.0."""
    kept = list(parts)
    while kept and kept[-1] in padding:
        kept.pop()
    return tuple(kept)


def release(dotted: str) -> tuple[int, ...]:
    return trimmed(map(int, dotted.split(".")))
