import gc
import sys
from pathlib import Path
from typing import Any

import django_stubs_ext
import environ

# Lets annotations such as ModelAdmin[Job] stand at run time.
django_stubs_ext.monkeypatch()
# With the default of 700, start-up and scans spend a tenth of their time looking for cycles.
# The older generations then need their turn sooner, or garbage piles up.
gc.set_threshold(20_000, 1, 1)


class Env(environ.Env):  # type: ignore[misc]
    def get_value(self, var: str, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().get_value(var, *args, **kwargs)
        except ValueError as error:
            sys.exit(f"{var} cannot be used: {error}")


env = Env()
if Path(".env").is_file():
    env.read_env(".env", encoding="utf-8-sig")

DATA_DIR: Path = Path(env.str("DATA_DIR", default="var")).expanduser().resolve()
try:
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
except OSError as refusal:
    sys.exit(f"DATA_DIR cannot be used: {refusal.filename}: {refusal.strerror}.")
SITE_URL: str = (env.str("SITE_URL", default="") or "http://127.0.0.1:8000").rstrip("/")
