"""What went wrong with a source, kept as a template so that each reader sees it in their own language."""

from collections.abc import Callable

from msgspec import Struct


def gettext_noop(text: str) -> str:
    """Mark a text for the catalogue without importing Django."""
    return text


class Problem(Struct, frozen=True):
    text: str
    values: dict[str, str | int] = {}
    path: str = ""

    def say(self, translate: Callable[[str], str] = str) -> str:
        cause = translate(self.text) % self.values
        return f"{self.path}: {cause}" if self.path else cause


class Refusal(Exception):
    """A source that cannot be used, with the cause."""

    def __init__(self, text: str, /, path: str = "", **values: str | int) -> None:
        self.problem = Problem(text, values, path)
        super().__init__(self.problem.say())
