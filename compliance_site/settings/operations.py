from compliance_site.settings.environment import env

HEARTBEAT_URL = env.str("HEARTBEAT_URL", default="")
METRICS_TOKEN = env.str("METRICS_TOKEN", default="")
LONGEST_WAIT_MINUTES = env.int("LONGEST_WAIT_MINUTES", default=30)
RETENTION_DAYS = env.int("RETENTION_DAYS", default=90)
API_RATE_PER_MINUTE = env.int("API_RATE_PER_MINUTE", default=6000)
