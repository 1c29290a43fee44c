"""The menus, which follow people's tasks."""

from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from core.projects.access import holds_everywhere
from core.tenancy.middleware import member_of
from core.tenancy.owned import Right


def link(title: str, icon: str, name: str) -> dict[str, Any]:
    return {
        "title": title,
        "icon": icon,
        "link": reverse(name if ":" in name else f"admin:{name}_changelist"),
    }


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    groups = {
        "": [link(_("Home"), "home", "admin:index")],
        _("Do the work"): [
            link(_("Jobs"), "task_alt", "recurrence_job"),
            link(_("Findings"), "bug_report", "scans_finding"),
            link(_("Reporting cases"), "gavel", "alerts_case"),
            link(_("Where do we have this?"), "search", "admin:scans_finding_search"),
            link(_("Ends of support"), "event_busy", "support_end_version"),
        ],
        _("Scan"): [
            link(_("Targets"), "deployed_code", "scans_target"),
            link(_("Scans"), "radar", "scans_run"),
            link(_("Schedules"), "schedule", "recurrence_schedule"),
            link(_("Batch reports"), "stacks", "scans_batch"),
        ],
        _("Prove it"): [
            link(_("Notification records"), "outgoing_mail", "alerts_notification"),
            link(_("Rounds"), "history", "recurrence_round"),
            link(_("Evidence packs"), "verified", "compliance_site_seal"),
        ],
    }
    folded = {
        _("Set up"): [
            link(_("Projects"), "folder", "core_project"),
            link(_("Audits"), "fact_check", "core_audit"),
            link(_("Systems"), "memory", "support_end_system"),
            link(_("People"), "group", "core_membership"),
            link(_("Chat and webhooks"), "forum", "alerts_channel"),
            link(_("Advisory feeds"), "rss_feed", "scans_feed"),
        ]
    }
    if holds_everywhere(member_of(request), Right.READ):
        folded[_("Set up")] += [
            link(_("Invitations"), "mail", "core_invitation"),
            link(_("Credentials"), "key", "core_credential"),
            link(_("Tenant settings"), "domain", "core_tenant"),
        ]
    if request.user.is_superuser:
        folded[_("Installation")] = [
            link(_("Frequencies"), "repeat", "recurrence_frequency"),
            link(_("Party roles"), "badge", "core_partyrole"),
            link(_("Background timers"), "timer", "django_celery_beat_periodictask"),
        ]
    return [
        {"title": title, "items": items, "collapsible": title in folded}
        for title, items in (groups | folded).items()
    ]


def account(request: HttpRequest) -> list[dict[str, str]]:
    pages = {
        "profile": _("Profile and language"),
        "my_tenants": _("Switch tenant"),
        "admin:recurrence_job_calendar": _("My calendar"),
        "admin:core_apikey_changelist": _("API keys"),
        "account_change_password": _("Change password"),
        "mfa_index": _("Two-factor sign-in"),
        "api-docs": _("API reference"),
    }
    return [{"title": title, "link": reverse(name)} for name, title in pages.items()]


def tenant_switcher(request: HttpRequest) -> list[dict[str, str]]:
    return [{"title": _("Switch tenant"), "icon": "swap_horiz", "link": reverse("my_tenants")}]
