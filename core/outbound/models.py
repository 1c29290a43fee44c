from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from core.outbound.guard import endpoint_of
from core.tenancy.owned import Keyed, Right


class Credential(Keyed):
    host = models.CharField(
        _("host"), max_length=255, help_text=_("The only server that gets the secret, such as github.com.")
    )
    username = models.CharField(
        _("user name"), max_length=200, blank=True, help_text=_("Most servers need none with a token.")
    )
    encrypted_secret = models.TextField(editable=False)

    project_path = None
    write_right = Right.ADMIN

    class Meta(Keyed.Meta):
        verbose_name = _("credential")
        verbose_name_plural = _("credentials")

    def check_host(self, url: str) -> None:
        if self.host.lower() not in endpoint_of(url).spellings:
            raise ValidationError(
                _("The credential %(name)s is only for %(host)s."),
                code="other_host",
                params={"name": self.name, "host": self.host},
            )
