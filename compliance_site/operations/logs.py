"""Log lines, as text or JSON, without the secrets that addresses and errors tend to quote."""

import json
import logging
import re
from datetime import UTC, datetime

from core.tenancy.identity import current_tenant_id

SECRETS = re.compile(
    r"""
    (?P<link> /acknowledge/ | (?<!\w)/calendar/ | /accounts/invitations/ | /password/reset/key/ ) [^\s/"']+
    | (?P<password> ://[^\s/:@]{0,200}: ) [^\s/]{1,500} (?=@)
    | (?P<api_key> \bdc_ ) [\w-]{20,}
    | (?P<query> [?&] \w{0,30} (?:token|key|secret|code|signature) = ) [^\s&"']+
    """,
    re.VERBOSE | re.IGNORECASE,
)


def without_secrets(text: str) -> str:
    return SECRETS.sub(lambda found: f"{found[found.lastgroup or 0]}***", text)


def time_of(record: logging.LogRecord) -> str:
    return datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")


class Text(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return without_secrets(
            f"{time_of(record)} {record.levelname} {record.name}: {super().format(record)}"
        )


class Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": time_of(record),
            "level": record.levelname,
            "logger": record.name,
            "message": without_secrets(record.getMessage()),
            "process": record.process,
            "tenant": current_tenant_id(),
            "status": getattr(record, "status_code", None),
            "exception": without_secrets(self.formatException(record.exc_info)) if record.exc_info else None,
        }
        return json.dumps({name: value for name, value in entry.items() if value is not None})
