"""Setting a file's values on a row, and noting what that changed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext as _

from compliance_site.apply.shapes import Named
from core.models import User
from core.tenancy.commands import one_line

Row = TypeVar("Row", bound=models.Model)
YES = {"true", "yes", "y", "on", "1", "是"}
NO = {"false", "no", "n", "off", "0", "否"}


@contextmanager
def at(place: str) -> Iterator[None]:
    """Say where in the file a mistake is."""
    try:
        yield
    except ValidationError as error:
        raise ValidationError(f"{place}: {one_line(error)}") from error


def flag(text: str | None) -> bool:
    word = (text or "false").lower()
    if word not in YES | NO:
        raise ValidationError(_("“%(text)s” is neither true nor false.") % {"text": text})
    return word in YES


def missing(model: type[models.Model], name: str) -> ValidationError:
    return ValidationError(
        _("There is no %(kind)s “%(name)s” here.") % {"kind": model._meta.verbose_name, "name": name}
    )


def find(rows: models.QuerySet[Row] | models.Manager[Row], value: str, by: str = "key") -> Row:
    if row := rows.filter(**{by: value}).first():
        return row
    raise missing(rows.model, value)


def existing(model: type[Row], **identity: Any) -> Row:
    """The stored row, or else a new one."""
    return model._default_manager.filter(**identity).first() or model(**identity)


def named(model: type[Row], shape: Named, **owner: models.Model) -> Row:
    row = model._default_manager.filter(key=shape.key).first() or model(
        key=shape.key, name=shape.key, **owner
    )
    for field, parent in owner.items():
        if row.serializable_value(field) != parent.pk:
            raise ValidationError(_("This key is already in use."))
        setattr(row, field, parent)
    return row


def assign(row: models.Model, values: dict[str, Any]) -> None:
    for name, value in values.items():
        field: Any = row._meta.get_field(name)
        with at(name):
            if isinstance(field, models.BooleanField):
                value = flag(value)
            elif value is None:
                value = None if field.null else ""
            elif isinstance(value, str):
                choices = {spelling(choice): choice for choice, _label in field.flatchoices}
                if choices and value and spelling(value) not in choices:
                    raise ValidationError(f"“{value}” is not one of {', '.join(choices.values())}.")
                value = choices.get(spelling(value)) or field.to_python(value.strip())
        setattr(row, name, value)


def spelling(choice: str) -> str:
    return choice.strip().lower().replace("_", "-")


def validate_and_save(row: models.Model) -> None:
    row.full_clean(exclude=["password", *(field.name for field in row._meta.fields if not field.editable)])
    row.save()


def state(row: models.Model) -> dict[str, Any]:
    columns = {field.name: row.serializable_value(field.name) for field in row._meta.fields if field.editable}
    links = {field.name: set(getattr(row, field.name).all()) for field in row._meta.many_to_many}
    return columns | links


class Journal:
    """One line for each object that was created or changed."""

    def __init__(self, by: User | None = None) -> None:
        self.by = by
        self.lines: list[str] = []

    @contextmanager
    def edit(
        self, label: str, row: Row, more: Callable[[Row], dict[str, Any]] = lambda row: {}
    ) -> Iterator[Row]:
        """`more` describes what the row's own fields do not."""
        before = state(row) | more(row) if row.pk else None
        with at(label):
            yield row
        if before is None:
            self.lines.append(f"create {label}")
            return
        row.refresh_from_db()
        if changed := [name for name, value in (state(row) | more(row)).items() if value != before[name]]:
            self.lines.append(f"update {label}: {', '.join(changed)}")

    def put(self, label: str, row: Row, values: dict[str, Any]) -> Row:
        with self.edit(label, row):
            assign(row, values)
            validate_and_save(row)
        return row
