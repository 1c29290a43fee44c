"""Tests never see the developer's own data, mail server or broker. TEST_DATABASE_URL selects PostgreSQL."""

import atexit
import os
import shutil
import tempfile

data_dir = tempfile.mkdtemp(prefix="duecourse-test-")
atexit.register(shutil.rmtree, data_dir, ignore_errors=True)
os.environ.update(
    DATA_DIR=data_dir,
    DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""),
    BROKER_URL="",
    EMAIL_URL="",
    FEED_SYNC="off",
    SITE_URL="http://testserver",
)

from compliance_site.settings import *  # noqa: E402, F403
from compliance_site.settings import DATABASES  # noqa: E402

# A file rather than memory, so that threads and child processes can share it.
sqlite = DATABASES["default"]["ENGINE"].endswith("sqlite3")
DATABASES["default"]["TEST"] = {
    "NAME": f"{data_dir}/test.sqlite3" if sqlite else f"test_duecourse_{os.getpid()}"
}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True
