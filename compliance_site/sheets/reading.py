"""From a CSV or Excel file, as people really save them, to rows of text."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

import charset_normalizer
import openpyxl
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from core.projects.tables import FORMULA_STARTS

MAX_BYTES = 5 * 2**20
MAX_EXPANDED_BYTES = 50 * 2**20
MAX_ROWS = 2000
MAX_COLUMNS = 100
MAX_LINES = 100_000  # empty ones included
TITLE_ROWS = 30
ENCODINGS = ["utf_8", "utf_16", "cp950", "cp1252"]


class Table(NamedTuple):
    rows: dict[int, dict[str, str]]  # by the row's number in the file; an empty cell is left out
    ignored: list[str]  # headings that mean nothing to us


def squeezed(heading: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", heading).casefold())


def read_table(data: bytes, *, headings: Mapping[str, str], required: Mapping[str, str]) -> Table:
    """`headings` maps squeezed spellings to columns, and `required` columns to their labels."""
    if len(data) > MAX_BYTES:
        raise ValidationError(_("The file is over %(limit)s MB.") % {"limit": MAX_BYTES // 2**20})
    try:
        for lines in sheets(data) if data.startswith(b"PK\x03\x04") else separations(data):
            numbered = enumerate(islice(lines, MAX_LINES + 1), start=1)
            for _number, line in islice(numbered, TITLE_ROWS):
                if required.keys() <= {headings.get(squeezed(text)) for text in line}:
                    return under(line, numbered, headings)
    except ValidationError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise ValidationError(_("The file is damaged: %(cause)s") % {"cause": error}) from None
    cause = _("No row has the headings %(headings)s. Save the file as CSV or .xlsx, with those headings.")
    raise ValidationError(cause % {"headings": ", ".join(required.values())})


def separations(data: bytes) -> Iterator[Iterable[list[str]]]:
    """The right separator is the one under which the headings appear."""
    text = str(charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=1).best() or "")
    for separator in ",;\t|":
        yield csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def sheets(data: bytes) -> Iterator[Iterable[list[str]]]:
    if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_EXPANDED_BYTES:
        raise ValidationError(_("The file is over %(limit)s MB.") % {"limit": MAX_EXPANDED_BYTES // 2**20})
    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
        sheet.reset_dimensions()  # some programs state a size that would cut rows off
        yield ([shown(cell) for cell in row[:MAX_COLUMNS]] for row in sheet.iter_rows())


def shown(cell: Any) -> str:
    """A version typed as 2.10 is stored as the number 2.1, and only its format remembers."""
    if isinstance(cell.value, int | float) and (decimals := re.fullmatch(r"0\.(0+)", cell.number_format)):
        return f"{cell.value:.{len(decimals[1])}f}"
    return "" if cell.value is None else str(cell.value)


def under(
    heading: Sequence[str], lines: Iterable[tuple[int, list[str]]], headings: Mapping[str, str]
) -> Table:
    columns = [headings.get(squeezed(text)) for text in heading]
    for text, column in zip(heading, columns, strict=True):
        if column and columns.count(column) > 1:
            raise ValidationError(_("Two columns mean “%(heading)s”.") % {"heading": text})
    rows = {}
    for number, line in lines:
        if any(map(str.strip, line[len(columns) :])):
            raise ValidationError(
                _("Row %(number)s has more cells than there are headings.") % {"number": number}
            )
        cells = {
            column: unescaped(text)
            for column, text in zip(columns, line, strict=False)
            if column and text.strip()
        }
        if cells and list(line) != list(heading):
            rows[number] = cells
        if len(rows) > MAX_ROWS or number > MAX_LINES:
            raise ValidationError(_("A file may hold up to %(limit)s rows.") % {"limit": MAX_ROWS})
    return Table(
        rows, [text for text, column in zip(heading, columns, strict=True) if text.strip() and not column]
    )


def unescaped(text: str) -> str:
    """Undoes what our exports do to text that a spreadsheet would take for a formula."""
    text = text.strip().replace("\x00", "")
    return text[1:] if text.startswith("'") and text[1:].startswith(FORMULA_STARTS) else text
