"""What a message says. Each app words its own kinds in its `mail` module."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from alerts.models.ledger import Kind, Notification


@dataclass(frozen=True)
class Message:
    """Plain text throughout; the layout escapes it."""

    subject: str
    paragraphs: Sequence[str]
    table: Sequence[Sequence[str]] = ()  # the first row is the heading
    links: Sequence[tuple[str, str]] = ()  # (label, path on this site)
    # A link that acts in the recipient's name. It is made anew for each try, and the ledger never holds it.
    private_link: tuple[str, str] | None = None


Composer = Callable[[Notification], Message]
COMPOSERS: dict[str, Composer] = {}


def composes(kind: Kind) -> Callable[[Composer], Composer]:
    """A composer runs in the row's tenant, language and zone, just before the first attempt."""

    def register(composer: Composer) -> Composer:
        COMPOSERS[kind] = composer
        return composer

    return register
