"""Accepting an invitation. Its link makes a new account, and is never a way into one that exists."""

from typing import Any

from allauth.account.utils import perform_login
from django import forms
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import BaseUserCreationForm
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from compliance_site.sign_in.pages import notice
from compliance_site.sign_in.tenants import enter
from core.models import User
from core.tenancy.invitations import NOT_OPEN, accept, find_invitation, invitation_behind


class NewAccountForm(BaseUserCreationForm[User]):
    name = forms.CharField(label=_("Your name"), max_length=200)

    class Meta:
        model = User
        fields = ["name"]


def not_open(request: HttpRequest) -> HttpResponse:
    return notice(request, _("Invitation"), NOT_OPEN, status=404)


@never_cache
@sensitive_post_parameters()
def open_invitation(request: Any, token: str) -> HttpResponse:
    invitation = invitation_behind(token)
    if invitation is None:
        return not_open(request)
    form = None
    if request.user.is_anonymous and not User.objects.filter(email=invitation.email).exists():
        form = NewAccountForm(request.POST or None, instance=User(email=invitation.email))
        if form.is_valid():
            try:
                with transaction.atomic():
                    member = accept(invitation, user=form.save())
            except (IntegrityError, ValidationError):  # the form was sent twice at once
                return not_open(request)
            response: HttpResponse = perform_login(request, member.user)
            return response
    return TemplateResponse(request, "people/invitation.html", {"invitation": invitation, "form": form})


@require_POST
@login_required
def accept_invitation(request: Any) -> HttpResponse:
    invitation = find_invitation(uid=request.POST.get("invitation", ""), email=request.user.email)
    if invitation is None:
        return not_open(request)
    try:
        return enter(request, accept(invitation, user=request.user))
    except ValidationError:
        return not_open(request)
