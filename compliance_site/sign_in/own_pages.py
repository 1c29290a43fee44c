"""A signed-in person's own pages."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from compliance_site.people.forms import NewTenantForm, ProfileForm
from compliance_site.people.inviting import found_tenant
from core.models import User
from core.tenancy.invitations import open_invitations
from core.tenancy.membership import memberships_of


def admin_login(request: Any) -> HttpResponse:
    """The admin sends here whoever it will not let in. It takes no password itself."""
    if request.user.is_anonymous:
        return redirect_to_login(request.GET.get("next", reverse("admin:index")))
    return redirect("admin:index" if request.member else "my_tenants")


@login_required
def profile(request: Any) -> HttpResponse:
    form = ProfileForm(request.POST or None, instance=User.objects.get(pk=request.user.pk))
    if form.is_valid():
        form.save(commit=False).save(update_fields=list(form.fields))
        language = form.instance.language or (request.member.tenant.language if request.member else None)
        with translation.override(language or translation.get_language()):
            messages.success(request, str(_("Your profile was saved.")))
        return redirect("profile")
    return TemplateResponse(request, "people/profile.html", {"form": form, "title": _("Profile")})


@login_required
def my_tenants(request: Any) -> HttpResponse:
    form = None
    # With no membership the back office is shut, so an operator's first tenant is made here.
    if request.user.is_superuser and request.member is None:
        form = NewTenantForm(request.POST or None, initial={"first_admin": request.user.email})
        if form.is_valid():
            found_tenant(form.instance, admin=form.cleaned_data["first_admin"], by=request.user)
            messages.success(request, _("The tenant was created."))
            return redirect("admin:index")
    context = {
        "title": _("Your tenants"),
        "memberships": memberships_of(request.user),
        "invitations": open_invitations(request.user.email),
        "form": form,
    }
    return TemplateResponse(request, "people/tenants.html", context)
