"""The ways out. Each turns one letter into one reply, and never raises for a fault of the other side."""

from collections.abc import Callable

from django.conf import settings
from django.utils.module_loading import import_string

from alerts.transports.letters import Letter, Reply

SMTP = "django.core.mail.backends.smtp.EmailBackend"


def mail_configured() -> bool:
    """Django's console, file, memory and dummy backends accept anything, but they are not servers."""
    backend = settings.EMAIL_BACKEND
    return bool(settings.EMAIL_URL) and (backend == SMTP or backend.startswith("anymail."))


def send(letter: Letter) -> Reply:
    way = "channels" if letter.row.channel_uid else "smtp" if settings.EMAIL_BACKEND == SMTP else "providers"
    # Imported on use: two of them stand on optional libraries.
    transport: Callable[[Letter], Reply] = import_string(f"alerts.transports.{way}.send")
    return transport(letter)
