"""Only the allauth pages that this site has: nobody signs up, changes address or links accounts."""

from allauth.account import views as account
from allauth.mfa.base import views as mfa
from allauth.mfa.recovery_codes import views as recovery
from allauth.mfa.totp import views as totp
from django.urls import include, path, re_path
from django.views.generic import RedirectView
from django.views.i18n import set_language

from compliance_site.api.me import MeView, TenantView
from compliance_site.sign_in import joining, oidc, own_pages
from compliance_site.sign_in.pages import framed
from compliance_site.sign_in.tenants import switch_tenant

entrance = [
    path("login/", account.login, name="account_login"),
    path("logout/", account.logout, name="account_logout"),
    path("signup/", account.signup, name="account_signup"),
    path("inactive/", account.account_inactive, name="account_inactive"),
    path("language/", set_language, name="set_language"),
    path("password/reset/", account.password_reset, name="account_reset_password"),
    path("password/reset/done/", account.password_reset_done, name="account_reset_password_done"),
    path(
        "password/reset/key/done/",
        account.password_reset_from_key_done,
        name="account_reset_password_from_key_done",
    ),
    re_path(
        r"^password/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
        account.password_reset_from_key,
        name="account_reset_password_from_key",
    ),
    path("2fa/authenticate/", mfa.authenticate, name="mfa_authenticate"),
    path("oidc/<slug:provider_id>/login/", oidc.login, name="openid_connect_login"),
    path("oidc/<slug:provider_id>/login/callback/", oidc.callback, name="openid_connect_callback"),
    path("invitations/accept/", joining.accept_invitation, name="accept_invitation"),
    path("invitations/<str:token>/", joining.open_invitation, name="invitation"),
]

signed_in = [
    path("profile/", framed(own_pages.profile), name="profile"),
    path("tenants/", framed(own_pages.my_tenants), name="my_tenants"),
    path("tenants/switch/", switch_tenant, name="switch_tenant"),
    path("password/change/", framed(account.password_change), name="account_change_password"),
    path("password/set/", framed(account.password_set), name="account_set_password"),
    path("reauthenticate/", framed(account.reauthenticate), name="account_reauthenticate"),
    path("2fa/", framed(mfa.index), name="mfa_index"),
    path("2fa/reauthenticate/", framed(mfa.reauthenticate), name="mfa_reauthenticate"),
    path("2fa/totp/activate/", framed(totp.activate_totp), name="mfa_activate_totp"),
    path("2fa/totp/deactivate/", framed(totp.deactivate_totp), name="mfa_deactivate_totp"),
    path("2fa/codes/", framed(recovery.view_recovery_codes), name="mfa_view_recovery_codes"),
    path("2fa/codes/generate/", framed(recovery.generate_recovery_codes), name="mfa_generate_recovery_codes"),
    path("2fa/codes/download/", recovery.download_recovery_codes, name="mfa_download_recovery_codes"),
]

urlpatterns = [
    path("accounts/", include([*entrance, *signed_in])),
    # These come before the admin's own, which would check a password with no limit and no second factor.
    path("admin/login/", own_pages.admin_login),
    path("admin/logout/", account.logout),
    re_path(r"^admin/password_change/", RedirectView.as_view(pattern_name="account_change_password")),
    path("api/v1/me/", MeView.as_view()),
    path("api/v1/tenant/", TenantView.as_view()),
]
