from django.apps import AppConfig
from django.contrib.admin.apps import SimpleAdminConfig


class SiteConfig(AppConfig):
    name = "compliance_site"
    verbose_name = "Duecourse"
    default = True


class BackOfficeConfig(SimpleAdminConfig):
    """Admin pages load with the URLs, so that commands start without them."""

    default_site = "compliance_site.back_office.site.BackOffice"
    default = False
