from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.models import Credential, PartyRole, Project, User
from core.tenancy.owned import Keyed, Owned, Public

BUILTIN = "builtin"


class Tag(Owned):
    name = models.CharField(_("name"), max_length=100)  # in lower case

    project_path = None

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "name"], name="one_tag")]

    def __str__(self) -> str:
        return self.name


class Target(Keyed):
    project = models.ForeignKey(Project, models.PROTECT, related_name="targets", verbose_name=_("project"))
    tags = models.ManyToManyField(Tag, blank=True, related_name="targets", verbose_name=_("tags"))
    tool = models.CharField(_("tool"), max_length=50, default=BUILTIN)
    git_url = models.CharField(_("git URL"), max_length=500, blank=True)
    git_branch = models.CharField(_("branch"), max_length=200, blank=True)
    credential = models.ForeignKey(
        Credential, models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("credential")
    )

    # The columns below are written by the system, so a form saves only the ones above.
    label = models.CharField(max_length=200, blank=True, editable=False)  # its job's name, for mail
    upload = models.ForeignKey("Upload", models.SET_NULL, null=True, editable=False, related_name="+")
    last_run = models.ForeignKey("Run", models.SET_NULL, null=True, editable=False, related_name="+")
    # The run that read the present source. Unlike last_run, it may have failed for want of advisories.
    source_run = models.ForeignKey("Run", models.SET_NULL, null=True, editable=False, related_name="+")
    # The latest list of components, which a scanner's report does not replace.
    listing = models.ForeignKey("Inventory", models.SET_NULL, null=True, editable=False, related_name="+")
    watched_load = models.PositiveIntegerField(null=True, db_index=True, editable=False)
    recipients_changed = models.BooleanField(default=False, editable=False)

    class Meta(Keyed.Meta):
        verbose_name = _("target")
        verbose_name_plural = _("targets")
        indexes = [
            models.Index(fields=["id"], condition=models.Q(recipients_changed=True), name="target_to_brief")
        ]


class Upload(Public):
    target = models.ForeignKey(Target, models.PROTECT, related_name="uploads")
    name = models.CharField(_("file name"), max_length=255)
    file = models.FileField(max_length=255)
    sha256 = models.CharField("SHA-256", max_length=64)
    size = models.PositiveBigIntegerField(_("size"))
    created_at = models.DateTimeField(_("uploaded"), default=timezone.now)
    unreadable = models.BooleanField(default=False)  # by the built-in tool, whose rescans pass it over

    project_path = "target__project"

    def __str__(self) -> str:
        return self.name


class Recipient(Owned):
    """A person or a party role to alert. With no target, it is on the project's default list."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    target = models.ForeignKey(Target, models.CASCADE, null=True, related_name="recipients")
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    party_role = models.ForeignKey(PartyRole, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["id"]

    @property
    def entry(self) -> dict[str, str]:
        """As the API and the apply file spell it."""
        if self.user:
            return {"participant": self.user.email}
        assert self.party_role
        return {"party_role": self.party_role.key}
