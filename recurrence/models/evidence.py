from django.core.validators import URLValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.projects.history import Sealable, unsealed
from core.tenancy.owned import Public, Right
from recurrence.models.rounds import Round


class Evidence(Public, Sealable):
    """A file, a link or a note. It is never edited, and is sealed once its round is finished."""

    class Kind(models.TextChoices):
        FILE = "file", _("File")
        LINK = "link", _("Link")
        NOTE = "note", _("Note")

    round = models.ForeignKey(Round, models.PROTECT, related_name="evidence", verbose_name=_("round"))
    kind = models.CharField(_("kind"), max_length=4, choices=Kind.choices)
    file = models.FileField(max_length=255, blank=True)
    file_name = models.CharField(_("file name"), max_length=255, blank=True)
    sha256 = models.CharField("SHA-256", max_length=64, blank=True)
    size = models.PositiveBigIntegerField(_("size"), null=True, blank=True)
    url = models.URLField(
        _("link"), max_length=2000, blank=True, validators=[URLValidator(["http", "https"])]
    )
    note = models.TextField(_("note"), blank=True, max_length=20_000)
    supersedes = models.OneToOneField(
        "self",
        models.RESTRICT,
        null=True,
        blank=True,
        related_name="superseded_by",
        verbose_name=_("supersedes"),
    )
    added_by = models.CharField(
        _("added by"), max_length=254, blank=True
    )  # an address, which outlives the account
    created_at = models.DateTimeField(_("added"), default=timezone.now)

    project_path = "round__job__project"
    write_right = Right.WORK

    class Meta:
        verbose_name = _("evidence")
        verbose_name_plural = _("evidence")
        indexes = [unsealed("evidence")]

    def __str__(self) -> str:
        return self.file_name or self.url or self.note[:80]
