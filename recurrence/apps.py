from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class RecurrenceConfig(AppConfig):
    name = "recurrence"
    verbose_name = _("Recurring work")
