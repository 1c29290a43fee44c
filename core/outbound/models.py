from django.db import models
from django.utils.translation import gettext_lazy as _

from core.tenancy.owned import Keyed, Right


class Credential(Keyed):
    host = models.CharField(_("host"), max_length=255)
    username = models.CharField(_("user name"), max_length=200, blank=True)
    encrypted_secret = models.TextField(editable=False)

    project_path = None
    write_right = Right.ADMIN

    class Meta(Keyed.Meta):
        verbose_name = _("credential")
        verbose_name_plural = _("credentials")
