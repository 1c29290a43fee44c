from compliance_site.settings.environment import env

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "core.tenancy.authentication.KeyAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["core.tenancy.authentication.IsMember"],
    "DEFAULT_THROTTLE_CLASSES": ["compliance_site.operations.rates.PerMinute"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_FILTER_BACKENDS": [
        "core.projects.listing.Filters",
        "rest_framework.filters.SearchFilter",
        "core.projects.listing.Ordering",
    ],
    "DEFAULT_PAGINATION_CLASS": "core.projects.listing.Pages",
    "DEFAULT_SCHEMA_CLASS": "core.projects.schema.Schema",
    "EXCEPTION_HANDLER": "drf_standardized_errors.handler.exception_handler",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
DRF_STANDARDIZED_ERRORS = {"EXCEPTION_HANDLER_CLASS": "core.projects.errors.ApiErrors"}

SPECTACULAR_SETTINGS = {
    "TITLE": "Duecourse",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "POSTPROCESSING_HOOKS": [],
}

CORS_ALLOWED_ORIGINS = env.list("CORS_ALLOWED_ORIGINS", default=[])
CORS_ALLOW_HEADERS = ["accept", "accept-language", "content-type", "x-api-key", "x-csrftoken"]
CORS_ALLOW_CREDENTIALS = True
CORS_URLS_REGEX = r"^/api/"
