from django.apps import AppConfig
from django.contrib.admin.apps import SimpleAdminConfig
from django.db.backends.signals import connection_created

from compliance_site.operations import preflight


class SiteConfig(AppConfig):
    name = "compliance_site"
    verbose_name = "Duecourse"
    default = True

    def ready(self) -> None:
        connection_created.connect(preflight.refuse_bypassing_role)
        preflight.check_settings()


class BackOfficeConfig(SimpleAdminConfig):
    """Admin pages load with the URLs, so that commands start without them."""

    default_site = "compliance_site.back_office.site.BackOffice"
    default = False
