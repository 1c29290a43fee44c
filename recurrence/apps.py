from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class RecurrenceConfig(AppConfig):
    name = "recurrence"
    verbose_name = _("Recurring work")

    def ready(self) -> None:
        from recurrence.runs import run_ended
        from scans.signals import scan_completed

        scan_completed.connect(run_ended)
