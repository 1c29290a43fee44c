from compliance_site.settings.environment import env

FEED_SYNC = env.bool("FEED_SYNC", default=True)
FEED_DIR = env.str("FEED_DIR", default="")
OSV_URL = env.str("OSV_URL", default="https://storage.googleapis.com/osv-vulnerabilities/")
KEV_URL = env.str(
    "KEV_URL", default="https://www.cisa.gov/sites/default/files/feeds/known_exploited_vulnerabilities.json"
)

SCAN_TOOLS = env.json("SCAN_TOOLS", default={})
TOOL_SECONDS = env.int("TOOL_SECONDS", default=900)
TOOL_MEMORY_MB = env.int("TOOL_MEMORY_MB", default=4096)
TOOL_OUTPUT_MB = env.int("TOOL_OUTPUT_MB", default=256)

MAX_WAITING_SCANS = env.int("MAX_WAITING_SCANS", default=1000)
MAX_RUNNING_SCANS = env.int("MAX_RUNNING_SCANS", default=4)
