"""What belongs to no tenant, and is changed by the installation's operators (superusers)."""

from importlib import import_module
from typing import Any

from django.apps import apps
from django.contrib import admin
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from django_celery_beat import admin as beat
from django_celery_beat import models as beat_models
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldAdminTextInputWidget

from compliance_site.people.forms import NewTenantForm, TenantForm
from compliance_site.people.inviting import found_tenant
from core.models import PartyRole, Tenant
from core.projects.access import may
from core.tenancy.middleware import member_of
from core.tenancy.owned import Right

# These apps register pages over every tenant's people when they are imported.
for label in ("auth", "account", "mfa", "socialaccount", "django_celery_beat"):
    app = apps.get_app_config(label)
    import_module(f"{app.name}.admin")
    admin.site.unregister([model for model in app.get_models() if admin.site.is_registered(model)])


class OperatorPage(ModelAdmin):  # type: ignore[misc]
    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_module_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser


class SharedPage(OperatorPage):
    """Every member may look. Files and scripts refer to these rows by key, so a key never changes."""

    actions = None
    search_fields = ["name", "key"]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return getattr(request, "member", None) is not None

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["key"] if obj else []

    def _get_obj_does_not_exist_redirect(self, *args: Any) -> HttpResponse:
        raise Http404


@admin.register(PartyRole)
class PartyRolePage(SharedPage):
    list_display = ["__str__", "key"]


@admin.register(Tenant)
class TenantPage(SharedPage):
    """Others see only the tenant that they are in, and its admins may change it."""

    form = TenantForm
    list_display = ["name", "key", "language", "time_zone"]
    ordering = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Tenant]:
        tenants = Tenant.objects.order_by("name")
        return tenants if request.user.is_superuser else tenants.filter(pk=member_of(request).tenant_id)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_module_permission(request) and (
            request.user.is_superuser or may(member_of(request), Right.ADMIN)
        )

    def get_form(self, request: HttpRequest, obj: Tenant | None = None, **kwargs: Any) -> Any:
        return super().get_form(request, obj, **kwargs, form=TenantForm if obj else NewTenantForm)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, str]:
        return {"first_admin": member_of(request).user.email}

    def save_model(self, request: HttpRequest, obj: Tenant, form: Any, change: bool) -> None:
        if change:
            obj.save()
        else:
            found_tenant(obj, admin=form.cleaned_data["first_admin"], by=member_of(request).user)


class TaskSelect(UnfoldAdminSelectWidget, beat.TaskSelectWidget):  # type: ignore[misc]
    pass


class TaskForm(beat.PeriodicTaskForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["task"].widget = UnfoldAdminTextInputWidget()
        self.fields["regtask"].widget = TaskSelect()


@admin.register(beat_models.PeriodicTask)
class TaskPage(beat.PeriodicTaskAdmin, OperatorPage):  # type: ignore[misc]
    form = TaskForm
    change_form_template = None  # beat's own rewrites a help text in English
    list_display = ["name", "enabled", "interval", "last_run_at"]

    @admin.display(description=_("when"))
    def crontab_translation(self, task: Any) -> str:
        return str(task.crontab.human_readable)


@admin.register(beat_models.IntervalSchedule, beat_models.SolarSchedule, beat_models.ClockedSchedule)
class BeatSchedulePage(OperatorPage):
    pass


@admin.register(beat_models.CrontabSchedule)
class CrontabPage(OperatorPage):
    fields = ["minute", "hour", "day_of_month", "month_of_year", "day_of_week", "timezone"]
