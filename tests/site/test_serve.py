import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
import requests
from django.db import connection

from tests.processes import environment, manage, serving, wait_for

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="these bring their own SQLite database")


def test_the_demo_really_sends_a_reminder_an_alert_and_a_support_notice(tmp_path):
    def sent_kinds():
        rows = json.loads(manage(tmp_path / "demo", "export", "notifications").stdout)
        return {row["kind"] for row in rows if row["result"] == "sent"}

    real = {"DATABASE_URL": "sqlite:////nowhere/real.sqlite3"}
    real["STORAGE_OPTIONS"] = json.dumps({"location": str(tmp_path / "real")})
    with serving(tmp_path, "demo", **real) as server:
        server.prints("Mail to psirt@example.com")
        wait_for(lambda: sent_kinds() >= {"job_reminder", "scan_alert", "support_end"})
    assert not (tmp_path / "real").exists()


def test_serve_prints_a_password_once_refuses_a_twin_and_lets_beat_fire_the_tick(tmp_path):
    with serving(tmp_path) as server:
        server.prints(r"Sign in as admin@example.com with the password \S{16}")
        assert "already running" in manage(tmp_path, "serve", "--port", "0").stderr
        server.process.terminate()
        assert server.process.wait(60) == 0

    plan = tmp_path / "plan.yaml"
    plan.write_text(
        "projects: [{key: p, jobs: [{key: j, recurrence: {unit: daily, starts_at: 2020-01-01}}]}]"
    )
    with serving(tmp_path, TICK_SECONDS="1") as server:
        assert "password" not in server.log.read_text()
        key = {"X-Api-Key": manage(tmp_path, "api_key", "admin@example.com").stdout.strip()}
        manage(tmp_path, "apply", str(plan))
        wait_for(
            lambda: requests.get(f"{server.url}/api/v1/jobs/", headers=key).json()["results"][0]["round"] == 2
        )
    with closing(sqlite3.connect(tmp_path / "db.sqlite3")) as database:
        timers = database.execute("SELECT name FROM django_celery_beat_periodictask ORDER BY name").fetchall()
    assert timers == [("sweep",), ("tick",)]


def test_the_process_ends_when_one_of_its_threads_dies(tmp_path):
    script = (
        "import django, time; django.setup();"
        "from compliance_site.background.services import run_until_stopped;"
        "run_until_stopped(web=lambda: time.sleep(600), beat=lambda: 1 / 0)"
    )
    ended = subprocess.run(
        [sys.executable, "-c", script], env=environment(tmp_path), capture_output=True, text=True
    )
    assert ended.returncode == 1
    assert "a thread has died: beat" in ended.stderr


def test_a_command_on_an_empty_folder_says_to_migrate(tmp_path):
    [line] = manage(tmp_path, "tick").stderr.splitlines()
    assert "Run the migrate command first" in line
