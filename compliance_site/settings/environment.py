from pathlib import Path

import django_stubs_ext
import environ

# Lets annotations such as ModelAdmin[Job] stand at run time.
django_stubs_ext.monkeypatch()

env = environ.Env()
if Path(".env").is_file():
    env.read_env(".env", encoding="utf-8-sig")

DATA_DIR: Path = Path(env.str("DATA_DIR", default="var")).expanduser().resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
SITE_URL: str = (env.str("SITE_URL", default="") or "http://127.0.0.1:8000").rstrip("/")
