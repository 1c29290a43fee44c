"""JSON, TOML and lines of text, parsed within the limits."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from types import UnionType
from typing import Any, TypeVar, overload

import msgspec
from msgspec.structs import replace

from scans.problems import Refusal, gettext_noop
from scans.readers import limits

T = TypeVar("T")

XML_ENCODING = re.compile(rb"""\s*<\?xml[^>]{0,80}?encoding=["'](?!utf)([\w.-]+)""", re.I)
# tomllib spends a kilobyte on each part of a key, and more by the square of a dotted key's length.
TOML_KEY = re.compile(r"^[^\n=]*+=|^[ \t]*+\[.*", re.M)
LONG_TOML_KEY = r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){%d}"""


def utf8(data: bytes) -> bytes:
    """The file as plain UTF-8 with Unix line ends. A `str` could take four times the memory."""
    declared = XML_ENCODING.match(data)
    encoding = declared[1].decode() if declared else json.detect_encoding(data)
    if encoding == "utf-8" and data.isascii() and b"\r" not in data:
        return data
    recoded = io.BytesIO()
    try:
        with io.TextIOWrapper(io.BytesIO(data), encoding, "replace") as text:
            while chunk := text.read(limits.MB):
                recoded.write(chunk.encode(errors="replace").removeprefix(codecs.BOM_UTF8))
    except (LookupError, UnicodeError):
        raise Refusal(gettext_noop("The encoding %(name)s is not supported."), name=encoding) from None
    return recoded.getvalue()


def lines(data: bytes) -> Iterator[tuple[int, str]]:
    """Numbered lines that are neither empty nor comments, with their indentation."""
    for number, line in enumerate(io.TextIOWrapper(io.BytesIO(data), "utf-8"), 1):
        if (line := line.rstrip()) and not line.lstrip().startswith("#"):
            yield number, line


def bad_line(number: int, line: str) -> Refusal:
    return Refusal(gettext_noop("Line %(line)s cannot be read: %(text)s"), line=number, text=excerpt(line))


def excerpt(text: str) -> str:
    """Enough of a file's text for a message, without the credentials that its URLs may hold."""
    return re.sub(r"(?<=://)[^/\s]*@|(?<=\?)\S+=\S+", "", text.strip()[:1000])[:120].replace("\0", "")


def invalid(syntax: str, error: Exception | str) -> Refusal:
    cause = " ".join(str(error).split())[:200]
    return Refusal(gettext_noop("It is not valid %(syntax)s: %(cause)s"), syntax=syntax, cause=cause)


def too_deep() -> Refusal:
    return Refusal(gettext_noop("It is nested more than %(limit)s levels deep."), limit=limits.MAX_DEPTH)


def too_many_values(limit: int) -> Refusal:
    return Refusal(gettext_noop("It holds more than %(limit)s values."), limit=limit)


@overload
def from_json(data: bytes, shape: type[T]) -> T: ...
@overload
def from_json(data: bytes, shape: UnionType) -> Any: ...
def from_json(data: bytes, shape: Any) -> Any:
    # Counted before decoding, since a few bytes of JSON can become a hundred in memory.
    for mark, limit in ((b",", limits.MAX_JSON_VALUES), (b"{", limits.MAX_JSON_OBJECTS)):
        if len(data) > limit and data.count(mark) > limit:
            raise too_many_values(limit)
    try:
        # PostgreSQL cannot store a NUL.
        return msgspec.json.decode(data.replace(b"\\u0000", b"\\ufffd"), type=shape)
    except msgspec.ValidationError:
        raise
    except msgspec.DecodeError as error:
        cause = re.sub(r"byte (\d+)", lambda at: f"line {_line_at(data, int(at[1]))}", str(error))
        raise invalid("JSON", cause.removeprefix("JSON is malformed: ")) from None


def _line_at(data: bytes, offset: int) -> int:
    return data.count(b"\n", 0, offset) + 1


def from_toml(data: bytes, shape: type[T]) -> T:
    text = data.decode()
    if re.search(LONG_TOML_KEY % limits.MAX_DEPTH, text):
        raise too_deep()
    if sum(key[0].count(".") + 1 for key in TOML_KEY.finditer(text)) > limits.MAX_TOML_KEYS:
        raise too_many_values(limits.MAX_TOML_KEYS)
    try:
        return msgspec.toml.decode(text, type=shape)
    except msgspec.ValidationError:
        raise
    except ValueError as error:
        raise invalid("TOML", error) from None


@contextmanager
def naming(path: str) -> Iterator[None]:
    """Turn what goes wrong with a file into a refusal that names it."""
    try:
        try:
            yield
        except RecursionError:
            raise too_deep() from None
        except msgspec.ValidationError as error:
            raise Refusal(
                gettext_noop("A field does not fit the format: %(cause)s"), cause=str(error)[:200]
            ) from None
        except OSError as error:
            raise Refusal(
                gettext_noop("It cannot be opened: %(cause)s"), cause=error.strerror or str(error)
            ) from None
    except Refusal as refusal:
        refusal.problem = replace(refusal.problem, path=refusal.problem.path or path)
        refusal.args = (refusal.problem.say(),)
        raise
