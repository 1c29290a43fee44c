"""Importing a table through the same rules as `apply`: all of its rows, or none."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import IO, Any, NamedTuple

from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import models, transaction
from django.db.models import Q, QuerySet
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from compliance_site.apply.editing import Journal
from compliance_site.sheets.reading import MAX_BYTES, Table, read_table, squeezed
from core.models import Membership
from core.tenancy.commands import one_line
from core.tenancy.owned import Owned, Row


def spellings(name: str, *labels: StrOrPromise) -> Iterator[str]:
    yield squeezed(name)
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            found = [squeezed(str(label)) for label in labels]
        yield from found


@dataclass(frozen=True)
class Sheet:
    """One kind of table. What it exports, it imports unchanged."""

    model: type[Owned]
    columns: Mapping[str, tuple[StrOrPromise, ...]]  # each column's heading, then others that we accept
    required: tuple[str, ...]  # in every row
    expected: tuple[str, ...]  # among the headings, lest a misspelt one be ignored
    # Saves one row, and returns what it describes.
    put: Callable[[Journal, dict[str, str], Membership], models.Model]
    lines: Callable[[QuerySet[Any]], Iterable[list[Any]]]

    @property
    def heading(self) -> list[str]:
        return [str(labels[0]) for labels in self.columns.values()]

    def read(self, file: IO[bytes]) -> Table:
        headings = {word: name for name, labels in self.columns.items() for word in spellings(name, *labels)}
        required = {name: str(self.columns[name][0]) for name in (*self.required, *self.expected)}
        return read_table(file.read(MAX_BYTES + 1), headings=headings, required=required)


class Effect(models.TextChoices):
    CREATE = "create", gettext_lazy("New")
    UPDATE = "update", gettext_lazy("Changed")
    NONE = "none", gettext_lazy("Unchanged")
    ERROR = "error", gettext_lazy("Error")


class Outcome(NamedTuple):
    row: int
    cells: dict[str, str]
    effect: Effect
    error: str = ""


def by_key_or_name(rows: QuerySet[Row], text: str) -> Row | None:
    found = list(rows.filter(key=text) or rows.filter(Q(key__iexact=text) | Q(name__iexact=text))[:2])
    if len(found) > 1:
        raise ValidationError(_("Several are named “%(name)s”. Give its key instead.") % {"name": text})
    return found[0] if found else None


@transaction.atomic
def import_rows(
    sheet: Sheet, rows: dict[int, dict[str, str]], *, member: Membership, keep: bool
) -> list[Outcome]:
    """Without `keep`, or with an error in any row, it only says what would happen."""
    outcomes, first_rows = [], dict[Any, int]()
    for number, cells in rows.items():
        journal = Journal(by=member.user)
        try:
            with transaction.atomic():
                for name in sheet.required:
                    if name not in cells:
                        raise ValidationError(
                            _("“%(heading)s” is empty.") % {"heading": sheet.columns[name][0]}
                        )
                first = first_rows.setdefault(sheet.put(journal, cells, member).pk, number)
                if first != number and cells != rows[first]:
                    raise ValidationError(_("Row %(number)s describes this differently.") % {"number": first})
        except ValidationError as error:
            # The row's number says where, so only the cause is told.
            cause = error.__cause__ if isinstance(error.__cause__, ValidationError) else error
            outcomes.append(Outcome(number, cells, Effect.ERROR, one_line(cause)))
        except PermissionDenied:
            outcomes.append(
                Outcome(number, cells, Effect.ERROR, _("Only the project's managers may plan its jobs."))
            )
        else:
            outcomes.append(
                Outcome(number, cells, Effect(journal.lines[-1].split()[0] if journal.lines else "none"))
            )
    transaction.set_rollback(not keep or has_errors(outcomes))
    return outcomes


def has_errors(outcomes: Iterable[Outcome]) -> bool:
    return any(outcome.effect == Effect.ERROR for outcome in outcomes)
