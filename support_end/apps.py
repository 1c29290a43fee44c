from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class SupportEndConfig(AppConfig):
    name = "support_end"
    verbose_name = _("End of support")
