from django.apps import AppConfig
from django.db.models.signals import post_save
from django.utils.translation import gettext_lazy as _


class AlertsConfig(AppConfig):
    name = "alerts"
    verbose_name = _("Alerts")

    def ready(self) -> None:
        from alerts.announcing import announce
        from alerts.briefing import participant_saved, party_saved
        from scans.signals import scan_completed

        scan_completed.connect(announce)
        post_save.connect(party_saved, sender="core.Party")
        post_save.connect(participant_saved, sender="core.Participant")
