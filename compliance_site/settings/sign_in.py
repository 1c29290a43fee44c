from typing import Any

from compliance_site.settings.environment import DATA_DIR, env

SIGN_IN_APPS = [
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
]
SIGN_IN_MIDDLEWARE = [
    "allauth.account.middleware.AccountMiddleware",
    "compliance_site.sign_in.tenants.FollowLinks",
]

AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator",
        "OPTIONS": {"user_attributes": ["email", "name"]},
    },
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]
LOGIN_URL = ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"
LOGIN_REDIRECT_URL = "admin:index"
PASSWORD_RESET_TIMEOUT = 3600

ACCOUNT_ADAPTER = "compliance_site.sign_in.adapters.Accounts"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*", "password2*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
# An account is made by an operator, or by whoever an invitation reached, and its address never changes.
ACCOUNT_EMAIL_VERIFICATION = "none"
MFA_ALLOW_UNVERIFIED_EMAIL = True
ACCOUNT_REAUTHENTICATION_METHODS = ["password", "mfa"]
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[Duecourse] "
ALLAUTH_TRUSTED_PROXY_COUNT = env.int("TRUSTED_PROXY_COUNT", default=0)

MFA_ADAPTER = "compliance_site.sign_in.adapters.SecondFactors"
MFA_TOTP_ISSUER = "Duecourse"
MFA_TOTP_TOLERANCE = 1

SOCIALACCOUNT_ADAPTER = "compliance_site.sign_in.oidc.SingleSignOn"
SOCIALACCOUNT_PROVIDERS: dict[str, Any] = {}
if env.str("OIDC_ISSUER", default=""):
    # Only when it is used: it imports an HTTP client, which every command would wait for.
    SIGN_IN_APPS.append("allauth.socialaccount.providers.openid_connect")
    SOCIALACCOUNT_PROVIDERS["openid_connect"] = {
        "OAUTH_PKCE_ENABLED": True,
        "APPS": [
            {
                "provider_id": "sso",
                "name": env.str("OIDC_NAME", default="SSO"),
                "client_id": env.str("OIDC_CLIENT_ID"),
                "secret": env.str("OIDC_CLIENT_SECRET"),
                "settings": {"server_url": env.str("OIDC_ISSUER").rstrip("/")},
            }
        ],
    }

# Limits on attempts are counted here, so every process must see the same cache.
CACHES: dict[str, dict[str, Any]] = {
    "disk": {
        "BACKEND": "compliance_site.sign_in.disk_cache.DiskCache",
        "LOCATION": str(DATA_DIR / "cache"),
        "OPTIONS": {"MAX_ENTRIES": 10_000},
    }
}
CACHES["default"] = CACHES["disk"]
if env.str("BROKER_URL", default="").startswith(("redis://", "rediss://")):
    CACHES["default"] = {
        "BACKEND": "compliance_site.sign_in.redis_cache.RedisOrDisk",
        "LOCATION": env.str("BROKER_URL"),
        "KEY_PREFIX": "duecourse",
        "OPTIONS": {"socket_connect_timeout": 0.5, "socket_timeout": 0.5},
    }
