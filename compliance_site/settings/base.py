from pathlib import Path

from compliance_site.settings.environment import DATA_DIR as DATA_DIR
from compliance_site.settings.environment import SITE_URL as SITE_URL
from compliance_site.settings.sign_in import SIGN_IN_APPS, SIGN_IN_MIDDLEWARE

PACKAGE_DIR = Path(__file__).resolve().parent.parent

INSTALLED_APPS = [
    "compliance_site",
    "recurrence",
    "support_end",
    "alerts",
    "scans",
    "core",
    "unfold.apps.BasicAppConfig",
    "unfold.contrib.filters",
    "compliance_site.apps.BackOfficeConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_celery_beat",
    "rest_framework",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "corsheaders",
    *SIGN_IN_APPS,
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "core.tenancy.middleware.enter_tenant",
    *SIGN_IN_MIDDLEWARE,
]

ROOT_URLCONF = "compliance_site.urls"
WSGI_APPLICATION = "compliance_site.wsgi.application"
AUTH_USER_MODEL = "core.User"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

# Static files are served from the installed packages, so there is no collectstatic step.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

# These are for commands and logs. People get their own language and zone, else their tenant's.
LANGUAGE_CODE = "en"
TIME_ZONE = "UTC"
LANGUAGES = [("zh-hant", "繁體中文"), ("en", "English")]
# The catalogues are inside this package in a wheel, and beside it in a checkout.
LOCALE_PATHS = [
    PACKAGE_DIR / "locale" if (PACKAGE_DIR / "locale").is_dir() else PACKAGE_DIR.parent / "locale"
]
