import logging

from compliance_site.settings.environment import env

LOG_LEVEL = env.str("LOG_LEVEL", default="").upper() or "WARNING"
LOG_FORMAT = env.str("LOG_FORMAT", default="").lower() or "text"
if LOG_LEVEL not in logging.getLevelNamesMapping():
    raise SystemExit("LOG_LEVEL cannot be used: choose DEBUG, INFO, WARNING or ERROR.")
if LOG_FORMAT not in ("text", "json"):
    raise SystemExit("LOG_FORMAT cannot be used: choose text or json.")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "text": {"()": "compliance_site.operations.logs.Text"},
        "json": {"()": "compliance_site.operations.logs.Json"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": LOG_FORMAT, "level": LOG_LEVEL}},
    "root": {"handlers": ["stderr"], "level": LOG_LEVEL},
    # Django's own handlers would print the same records again under DEBUG, secrets and all.
    "loggers": {"django": {"handlers": []}},
}
