from django.db import models
from django.utils.translation import gettext_lazy as _

from core.models import Project
from core.tenancy.owned import Public


class Channel(Public):
    """A place besides mail where a project's alerts go."""

    class Service(models.TextChoices):
        WEBHOOK = "webhook", _("Signed webhook")
        APPRISE = "apprise", _("Chat or SMS (Apprise)")

    project = models.ForeignKey(Project, models.CASCADE, related_name="channels", verbose_name=_("project"))
    name = models.CharField(_("name"), max_length=200)
    service = models.CharField(_("service"), max_length=10, choices=Service.choices, default=Service.WEBHOOK)
    enabled = models.BooleanField(_("enabled"), default=True)
    # The host or the name of the service: all that is ever shown of the URL.
    destination = models.CharField(_("destination"), max_length=255, editable=False)
    encrypted_url = models.TextField(editable=False)
    encrypted_secret = models.TextField(blank=True, editable=False)

    class Meta:
        verbose_name = _("channel")
        verbose_name_plural = _("channels")

    def __str__(self) -> str:
        return self.name
