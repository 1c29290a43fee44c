"""Django's parsers hold a form field or a JSON body to 2.5 MB. These hold a BOM to the upload limit."""

import base64
from io import BytesIO
from typing import IO, Any

import msgspec
from django.core.files import File
from django.utils.http import parse_header_parameters
from django.utils.translation import gettext as _
from multipart import MultipartError, MultipartParser  # type: ignore[import-untyped]
from rest_framework.exceptions import ParseError, ValidationError
from rest_framework.parsers import BaseParser

from scans.readers.limits import MAX_UPLOAD_BYTES, MB

OTHER_FIELDS_BYTES = 64 * 1024


def declared_length(context: Any, growth: float = 1) -> int:
    length = int(context["request"].META["CONTENT_LENGTH"])
    if length > MAX_UPLOAD_BYTES * growth + OTHER_FIELDS_BYTES:
        cause = _("The file is larger than the limit of %(limit)s MB.") % {"limit": MAX_UPLOAD_BYTES // MB}
        raise ValidationError({"bom": [cause]}, "too_large")
    return length


def as_file(stream: IO[bytes], name: str | None) -> "File[bytes]":
    return File(stream, name or "bom")


class FormBom(BaseParser):
    """`bom` keeps its exact bytes, whether it came as a file or as a plain field."""

    media_type = "multipart/form-data"

    def parse(self, stream: Any, media_type: Any = None, parser_context: Any = None) -> dict[str, Any]:
        boundary = parse_header_parameters(media_type)[1].get("boundary", "")
        fields: dict[str, Any] = {}
        try:
            for part in MultipartParser(stream, boundary, declared_length(parser_context), spool_limit=MB):
                if part.name == "bom":
                    fields["bom"] = as_file(part.file, part.filename)
                elif part.size <= OTHER_FIELDS_BYTES:
                    fields[part.name] = part.value
                else:
                    raise ValidationError({part.name: [_("This is too long.")]}, "max_length")
        except (MultipartError, UnicodeError, LookupError) as error:
            raise ParseError(_("The request cannot be read: %(cause)s") % {"cause": error}) from None
        return fields


class JsonBom(BaseParser):
    media_type = "application/json"

    def parse(self, stream: Any, media_type: Any = None, parser_context: Any = None) -> dict[str, Any]:
        body = stream.read(declared_length(parser_context, growth=1.4))  # base64, perhaps in lines
        try:
            fields = msgspec.json.decode(body.removeprefix(b"\xef\xbb\xbf"), type=dict[str, Any])
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise ParseError(_("The request cannot be read: %(cause)s") % {"cause": error}) from None
        if isinstance(encoded := fields.get("bom"), str):
            try:
                data = base64.b64decode("".join(encoded.split()), validate=True)
            except ValueError:
                raise ValidationError({"bom": [_("With PUT, send the BOM in base64.")]}, "base64") from None
            fields["bom"] = as_file(BytesIO(data), None)
        return fields
