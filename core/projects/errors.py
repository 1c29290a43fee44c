"""Rules raise Django's exceptions, and the API turns them into its one error shape."""

from django.core import exceptions as django_errors
from django.db import DataError, IntegrityError
from django.db.models import ProtectedError, RestrictedError
from django.utils.translation import gettext_lazy as _
from drf_standardized_errors.handler import ExceptionHandler
from rest_framework import exceptions, serializers
from rest_framework.settings import api_settings

from core.work.queues import QueueFull

PROTECTED = _("Records depend on this, so it cannot be deleted.")


class ApiErrors(ExceptionHandler):
    def convert_known_exceptions(self, exc: Exception) -> Exception:
        match exc:
            case QueueFull():
                throttled = exceptions.Throttled(detail=exc.messages[0])
                throttled.wait = 60  # type: ignore[attr-defined]
                return throttled
            case django_errors.ValidationError():
                errors = dict(serializers.as_serializer_error(exc))
                if django_errors.NON_FIELD_ERRORS in errors:
                    errors[api_settings.NON_FIELD_ERRORS_KEY] = errors.pop(django_errors.NON_FIELD_ERRORS)
                return exceptions.ValidationError(errors)
            case ProtectedError() | RestrictedError():
                return exceptions.ValidationError(PROTECTED, "protected")
            case IntegrityError():
                return exceptions.ValidationError(
                    _("This conflicts with something that is stored."), "conflict"
                )
            case DataError() | OverflowError():
                return exceptions.ValidationError(_("A value is out of range."), "invalid")
            case django_errors.SuspiciousOperation():
                return exceptions.ParseError(str(exc))
        return super().convert_known_exceptions(exc)
