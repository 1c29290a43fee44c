"""What every admin page shares: visibility, rights, and showing a rule's refusal on the form."""

from typing import Any, Generic

from django.contrib import admin
from django.contrib.admin.widgets import AutocompleteSelectMultiple
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import Http404, HttpRequest, HttpResponse
from unfold.admin import ModelAdmin, TabularInline
from unfold.widgets import UnfoldAdminSelect2MultipleWidget

from core.projects.access import may, may_add, require, visible
from core.projects.dialogs import add_refusal
from core.projects.errors import PROTECTED
from core.projects.listing import COUNT_AHEAD, CappedPaginator
from core.projects.models import Project
from core.tenancy.members import Membership
from core.tenancy.middleware import member_of
from core.tenancy.models import User
from core.tenancy.owned import Owned, Right, Row


class Scoped:
    """Lists and choices hold only what the viewer may see."""

    model: Any
    autocomplete_fields: list[str]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return visible(super().get_queryset(request), member_of(request))  # type: ignore[misc]

    def get_field_queryset(self, db: str | None, db_field: Any, request: HttpRequest) -> QuerySet[Any]:
        related = db_field.related_model
        rows: QuerySet[Any] = related._default_manager.all()
        if related is User:
            return rows.filter(pk__in=Membership.objects.values("user")).order_by("email")
        if issubclass(related, Owned):
            return visible(
                rows, member_of(request), self.model.write_right if related is Project else Right.READ
            )
        return rows

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        field = super().formfield_for_dbfield(db_field, request, **kwargs)  # type: ignore[misc]
        if field:
            field.widget.can_delete_related = False  # a project is not deleted from a job's form
        return field

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        # Not through Unfold's own, which leaves a bare list where one click drops every other choice.
        widget = UnfoldAdminSelect2MultipleWidget()
        if db_field.name in self.autocomplete_fields:
            widget = AutocompleteSelectMultiple(db_field, admin.site)
        return db_field.formfield(widget=widget, queryset=self.get_field_queryset(None, db_field, request))

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_module_permission(request)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return getattr(request, "member", None) is not None

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        if obj is None or obj.pk is None:
            right = Right.ADMIN if self.model.project_path is None else self.model.write_right
            return self.has_module_permission(request) and may(member_of(request), right)
        return may(member_of(request), self.model.write_right, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_change_permission(request, obj)


class Page(Scoped, ModelAdmin, Generic[Row]):  # type: ignore[misc]
    """`save_model` may call a rule that raises ValidationError: nothing is saved, and the form shows why."""

    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 50
    ordering = ["-id"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_module_permission(request) and may_add(member_of(request), self.model)

    def get_readonly_fields(self, request: HttpRequest, obj: Row | None = None) -> list[str]:
        # Records are filed under a project, so what made them stays in it.
        fixed = ["project"] if obj and self.model.project_path == "project" else []
        return [*super().get_readonly_fields(request, obj), *fixed]

    def get_paginator(
        self, request: HttpRequest, queryset: Any, per_page: int, *args: Any, **kwargs: Any
    ) -> CappedPaginator:
        paginator = CappedPaginator(queryset, per_page)
        page = request.GET.get("p", "")
        paginator.cap = COUNT_AHEAD + (int(page[:7]) - 1) * per_page if page.isdecimal() else COUNT_AHEAD
        return paginator

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        listing = super().get_changelist_instance(request)
        # Unfold offers "Show all" whenever the two counts differ.
        if not (listing.has_active_filters or listing.query):
            listing.full_result_count = listing.result_count
        return listing

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> tuple[Any, Any, Any, list[str]]:
        """Django would list every row behind them, the unseen ones too, under the names of our tables."""
        _listed, counts, lacking, protected = super().get_deleted_objects(objs, request)
        if protected:
            return [], {}, set(), [str(PROTECTED)]
        known = {model._meta.verbose_name_plural for model in self.admin_site._registry}
        counts = {kind: count for kind, count in counts.items() if kind in known}
        return list(map(str, objs)), counts, lacking, []

    def find(self, request: HttpRequest, object_id: str, right: Right = Right.READ) -> Row:
        row: Row | None = self.get_object(request, object_id)
        if row is None:
            raise Http404
        require(member_of(request), right, row)
        return row

    def _get_obj_does_not_exist_redirect(self, *args: Any) -> HttpResponse:
        raise Http404

    def get_actions_detail(self, request: HttpRequest, object_id: str) -> list[Any]:
        row = self.find(request, object_id)
        return [
            action
            for action in super().get_actions_detail(request, object_id)
            if action.method.shown(row) and may(member_of(request), action.method.right, row)
        ]

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            response: HttpResponse = super().changeform_view(request, *args, **kwargs)
        except ValidationError as refusal:
            request.refusal = refusal  # type: ignore[attr-defined]
            response = super().changeform_view(request, *args, **kwargs)
        return response

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> type[ModelForm[Row]]:
        base: Any = super().get_form(request, *args, **kwargs)

        class Form(base):  # type: ignore[misc]
            member = member_of(request)

            def full_clean(self) -> None:
                super().full_clean()
                if refusal := getattr(request, "refusal", None):
                    add_refusal(self, refusal)

        return Form


class RecordPage(Page[Row]):
    """History, which nobody adds to, edits or deletes by hand."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class Inline(Scoped, TabularInline):  # type: ignore[misc]
    extra = 0

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_change_permission(request, obj)


class ProjectFilter(admin.RelatedFieldListFilter):
    """Django's own would list the names of projects that the viewer takes no part in."""

    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[Any]:
        return list(visible(Project.objects.order_by("name"), member_of(request)).values_list("pk", "name"))

    def has_output(self) -> bool:
        return True
