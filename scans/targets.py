"""Saving a target: its own columns, its tags and whom it alerts."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from core.models import User
from core.outbound.guard import validate_url
from scans.external.definitions import defined_tools
from scans.models.targets import BUILTIN, Tag, Target
from scans.recipients import Entry, default_list, set_recipients

# Scans write the other columns at any moment, so a save must leave them alone.
EDITED = ("key", "name", "tool", "git_url", "git_branch", "credential")
MAX_TAGS = 100
MAX_TAG_LENGTH = 100


@transaction.atomic
def save_target(
    target: Target,
    *,
    by: User | None,
    tags: Iterable[str] | None = None,
    recipients: Iterable[Entry] | None = None,
) -> Target:
    """None leaves the tags or the recipients as they are. A new target starts with its project's list."""
    stored = Target.objects.get(pk=target.pk) if target.pk else None
    if stored and stored.project_id != target.project_id:
        raise ValidationError({"project": _("This cannot move to another project.")})
    target.key = target.key or (stored.key if stored else "")
    target.tool = target.tool or BUILTIN
    changed = [
        name
        for name in EDITED
        if not stored or stored.serializable_value(name) != target.serializable_value(name)
    ]
    if changed:
        target.full_clean(exclude={field.name for field in Target._meta.fields} - {*EDITED, "project"})
        # Only what changed is checked, so a tool that ops have since removed does not block other edits.
        if "tool" in changed:
            check_tool(target.tool)
        if {"git_url", "git_branch", "credential"}.intersection(changed):
            check_repository(target)
        target.save(update_fields=changed if stored else None)
    if tags is not None:
        set_tags(target, tags)
    if recipients is None and not stored:
        recipients = default_list(target.project)
    if recipients is not None:
        set_recipients(target, recipients, by=by)
    return target


@contextmanager
def about(field: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise ValidationError({field: error}) from None


def tool_names() -> list[str]:
    return [BUILTIN, *defined_tools()]


def check_tool(tool: str) -> None:
    if tool not in tool_names():
        cause = _("There is no tool “%(name)s”. Choose one of: %(tools)s.")
        values = {"name": tool, "tools": ", ".join(tool_names())}
        raise ValidationError({"tool": ValidationError(cause, "invalid_choice", values)})


def check_repository(target: Target) -> None:
    if not target.git_url:
        if target.git_branch or target.credential:
            cause = _("A branch or a credential needs a git URL.")
            raise ValidationError({"git_url": ValidationError(cause, "required")})
        return
    with about("git_url"):
        validate_url(target.git_url)
    if target.credential:
        with about("credential"):
            target.credential.check_host(target.git_url)


def set_tags(target: Target, tags: Iterable[str]) -> None:
    names = {tag.strip().lower() for tag in tags} - {""}
    if len(names) > MAX_TAGS or any(len(name) > MAX_TAG_LENGTH for name in names):
        cause = _("A target takes up to %(count)s tags of up to %(length)s characters.")
        values = {"count": MAX_TAGS, "length": MAX_TAG_LENGTH}
        raise ValidationError({"tags": ValidationError(cause, "max_length", values)})
    if names != {tag.name for tag in target.tags.all()}:
        Tag.objects.bulk_create((Tag(name=name) for name in sorted(names)), ignore_conflicts=True)
        target.tags.set(Tag.objects.filter(name__in=names))
