from compliance_site.settings.environment import env

BROKER_URL = env.str("BROKER_URL", default="")
# The in-process broker has a listener only inside `serve`, which switches this on.
WAKE_WORKERS = bool(BROKER_URL)

LEASE_SECONDS = env.float("LEASE_SECONDS", default=300)
TICK_SECONDS = env.int("TICK_SECONDS", default=300)
SWEEP_SECONDS = env.int("SWEEP_SECONDS", default=30)
WAKE_TASK = "compliance_site.celery.work"
