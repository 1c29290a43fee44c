import json
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from django.core.management import call_command
from django.db import OperationalError, connection
from django.utils import timezone, translation
from prometheus_client.parser import text_string_to_metric_families

from alerts.addresses import Address
from alerts.channels import send_test
from alerts.delivery import deliver_next
from alerts.retrying import resend
from compliance_site.background.running import run_duty
from compliance_site.operations.health import troubles
from compliance_site.operations.heartbeat import ping_if_healthy
from core.work.pulses import Pulse
from recurrence.models.jobs import Job
from scans.models.feeds import Feed
from tests.advisories import advisory, load
from tests.clients import browser_as
from tests.factories import MembershipFactory, TargetFactory
from tests.operations.conftest import output_of
from tests.recurrence.builders import make_job
from tests.scans.builders import sbom, upload
from tests.smtp import free_port


@pytest.fixture(autouse=True)
def healthy(tenant, smtp):
    pulse()


def pulse():
    assert run_duty("tick") + run_duty("sweep") == []


def codes(member=None):
    return [trouble.code for trouble in troubles(member)]


def later(time_machine, **delay):
    time_machine.move_to(timezone.now() + timedelta(**delay))


def test_a_healthy_installation_has_no_trouble(client):
    assert output_of("status") == "Nothing needs attention.\n"
    assert client.get("/healthz?strict").json() == {"status": "ok", "troubles": []}


def test_a_clock_that_stopped_is_reported_everywhere(client, time_machine, capsys):
    later(time_machine, hours=2)
    with pytest.raises(SystemExit, match="1"):
        call_command("status", "--json")
    assert "has not run for 2" in json.loads(capsys.readouterr().out)["troubles"][0]["text"]
    assert client.get("/healthz").json() == {"status": "degraded", "troubles": ["tick_late", "sweep_late"]}
    assert (client.get("/healthz").status_code, client.get("/healthz?strict").status_code) == (200, 503)
    with translation.override("zh-hant"):
        assert "未執行" in troubles()[0].text


def test_a_step_that_broke_is_named():
    Pulse.objects.filter(name="sweep").update(broken_steps=["alerts.escalation.escalate"])
    assert "alerts.escalation.escalate" in troubles()[0].text


def test_work_shows_only_to_those_who_may_see_it(project, manager, outsider, time_machine):
    upload(TargetFactory(project=project), sbom())
    Job.objects.filter(pk=make_job(project).pk).update(error="It has no zone.")
    assert codes(manager) == ["jobs_set_aside"]
    later(time_machine, minutes=31)
    pulse()
    assert codes() == codes(manager) == ["jobs_set_aside", "scans_waiting"]
    assert codes(outsider) == codes(MembershipFactory()) == []
    assert [browser_as(manager).get(trouble.url).status_code for trouble in troubles(manager)] == [200, 200]


def test_mail_that_keeps_being_deferred_counts_as_waiting(admin, smtp, time_machine):
    smtp.replies["busy@example.com"] = "451 try later"
    send_test(Address("busy@example.com", ""), by=admin)
    deliver_next()
    assert codes() == []
    later(time_machine, minutes=31)
    deliver_next()
    pulse()
    assert codes() == ["mail_waiting"]


def test_failed_mail_needs_attention_until_it_is_sent_again(admin, smtp):
    smtp.replies["gone@example.com"] = "550 no such user"
    row = send_test(Address("gone@example.com", ""), by=admin)
    deliver_next()
    assert codes() == ["mail_failed"]
    row.refresh_from_db()
    resend(row, to="here@example.com")
    assert codes() == []


def test_old_advisories_and_a_missing_mail_server_are_reported(settings):
    load(advisory("GHSA-1", "flask"))
    Feed.objects.update(last_success_at=timezone.now() - timedelta(days=8))
    settings.EMAIL_URL = ""
    assert codes() == ["no_mail_server", "stale_feeds"]


def test_the_web_counts_as_up_without_its_broker(client, settings):
    pytest.importorskip("redis")
    settings.BROKER_URL = f"redis://127.0.0.1:{free_port()}/0"
    response = client.get("/healthz")
    assert (response.status_code, response.json()["troubles"]) == (200, ["broker_down"])


def test_the_web_counts_as_down_without_its_database(client):
    def gone(*arguments):
        raise OperationalError("the connection is closed")

    with connection.execute_wrapper(gone):
        assert client.get("/healthz").status_code == 503


def test_metrics_need_their_token(client, settings):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = "right"
    assert client.get("/metrics", headers={"Authorization": "Bearer wrong"}).status_code == 401


def test_metrics_give_queues_clock_deliveries_and_feeds(client, settings, admin, project, time_machine):
    settings.METRICS_TOKEN = "right"
    load(advisory("GHSA-1", "flask"))
    upload(TargetFactory(project=project), sbom())
    send_test(Address("admin@example.com", ""), by=admin)
    deliver_next()
    later(time_machine, minutes=10)
    text = client.get("/metrics", headers={"Authorization": "Bearer right"}).text
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    values = {(s.name.removeprefix("duecourse_"), *s.labels.values()): s.value for s in samples}
    assert (values["queue_depth", "scans"], values["queue_depth", "mail"]) == (1, 0)
    assert values["deliveries_last_hour", "accepted"] == 1
    for name in (("queue_age_seconds", "scans"), ("tick_lag_seconds", "tick"), ("feed_age_seconds", "PyPI")):
        assert values[name] == pytest.approx(600, abs=60)


def test_the_heartbeat_follows_only_a_healthy_tick(settings, caplog):
    pings = []

    class Monitor(BaseHTTPRequestHandler):
        def do_GET(self):
            pings.append(self.path)
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Monitor) as monitor:
        Thread(target=monitor.serve_forever, args=[0.01]).start()
        settings.HEARTBEAT_URL = f"http://127.0.0.1:{monitor.server_port}/private"
        try:
            call_command("tick", "--queue-only")
            Pulse.objects.update(broken_steps=["recurrence.nudging.nudge"])
            ping_if_healthy()
        finally:
            monitor.shutdown()
    assert pings == ["/private"]
    call_command("tick", "--queue-only")  # a monitor that is gone does not break the tick
    assert "could not be pinged" in caplog.text
    assert "private" not in caplog.text
