import json
import logging
from importlib.util import find_spec

import pytest
from django.core.exceptions import ValidationError
from standardwebhooks import Webhook

from alerts.addresses import address_of_channel
from alerts.channels import new_secret, save_channel, send_test
from alerts.models.channels import Channel
from alerts.transports import outages
from tests.advisories import load_kev
from tests.alerts.ledger import deliver, later, outcomes
from tests.alerts.scanning import rows, ship, sweep
from tests.clients import api_as, browser_as, errors

SECRET = new_secret()
needs_apprise = pytest.mark.skipif(not find_spec("apprise"), reason="Apprise is an optional extra")


@pytest.fixture
def webhook(project, receiver):
    return save_channel(
        Channel(project=project, name="SOC"), url=f"http://{receiver.host}/t0ken", secret=SECRET
    )


def chat(project, url):
    return save_channel(Channel(project=project, name="Chat", service="apprise"), url=url)


def try_out(channel, member):
    deliver(row := send_test(address_of_channel(channel), by=member, project=channel.project))
    return row


def test_a_webhook_gets_signed_alerts_and_escalations_with_no_mail_server(target, webhook, receiver):
    load_kev("CVE-2026-0001")
    run = ship(target, "high")
    with later(hours=5):
        sweep()
        deliver()
        events = [Webhook(SECRET).verify(request.body, request.headers) for request in receiver.requests]
    assert [(event["type"], event["data"]["run"]) for event in events] == [
        ("scan_alert", str(run.uid)),
        ("escalation", str(run.uid)),
    ]
    assert [row.recipient_label for row in rows(result="sent")] == ["SOC", "SOC"]


def test_with_nobody_listed_a_channel_hears_of_each_finding_once(unlisted, webhook):
    load_kev("CVE-2026-0003")
    for _ in range(2):
        ship(unlisted, "high", "medium")
    heard = [(row.recipient_label, row.facts["worst"][0]["package"]) for row in rows()]
    assert heard == [("Manager", "medium"), ("SOC", "medium"), ("SOC", "high")]


def test_a_webhook_is_retried_under_the_same_id(webhook, receiver, manager):
    receiver.status = 503
    row = try_out(webhook, manager)
    receiver.status = 200
    outages.resting.clear()
    with later(minutes=2):
        deliver(row)
    assert outcomes(row) == ["deferred", "accepted"]
    assert [request.headers["webhook-id"] for request in receiver.requests] == [str(row.uid)] * 2


@pytest.mark.parametrize(("status", "outcome"), [(410, "refused"), (307, "refused"), (None, "unknown")])
def test_a_fault_is_recorded_without_the_url(webhook, receiver, manager, status, outcome):
    receiver.status = status
    row = try_out(webhook, manager)
    assert (outcomes(row), len(receiver.requests), "t0ken" in row.error) == ([outcome], 1, False)


@pytest.mark.parametrize("service", ["webhook", pytest.param("apprise", marks=needs_apprise)])
def test_a_host_that_ops_no_longer_allow_is_not_reached(
    webhook, project, receiver, manager, settings, service
):
    channel = webhook if service == "webhook" else chat(project, f"jsons://{receiver.host}/")
    settings.ALLOWED_OUTBOUND_HOSTS = []
    assert (try_out(channel, manager).result, receiver.requests) == ("failed", [])


def test_a_channel_that_was_switched_off_gets_nothing(webhook, receiver, manager):
    Channel.objects.update(enabled=False)
    assert (try_out(webhook, manager).result, receiver.requests) == ("failed", [])


@needs_apprise
def test_chat_goes_through_apprise_and_logs_no_secret(project, receiver, manager, caplog):
    caplog.set_level(logging.INFO)
    channel = chat(project, f"json://{receiver.host}/t0ken")
    assert try_out(channel, manager).result == "sent"
    assert json.loads(receiver.requests[0].body)["title"] == "Test message from Duecourse"
    receiver.status = 500
    row = try_out(channel, manager)
    assert (row.result, "t0ken" in row.error + caplog.text) == ("pending", False)


@needs_apprise
@pytest.mark.parametrize(
    "url",
    [
        "syslog://",
        "dbus://",
        "mailto://mail.example",
        "file:///notes",
        "slack://",
        "discord://id/token?template=notes.json",
        "jsons://chat.example?rto=9999",
    ],
)
def test_apprise_addresses_that_leave_the_guard_are_refused(project, url):
    with pytest.raises(ValidationError) as refusal:
        chat(project, url)
    assert list(refusal.value.error_dict) == ["url"]


def test_the_api_takes_secrets_from_managers_and_never_shows_them(
    project, receiver, manager, engineer, settings
):
    asked = {"project": project.uid, "name": "SOC", "url": f"http://{receiver.host}/t0ken", "secret": SECRET}
    assert api_as(engineer).post("/api/v1/channels/", asked).status_code == 403
    api = api_as(manager)
    assert errors(api.post("/api/v1/channels/", asked | {"secret": "short"})) == {"secret": "invalid"}
    url = f"/api/v1/channels/{api.post('/api/v1/channels/', asked).json()['uid']}/"
    assert errors(api.patch(url, {"service": "apprise"})) == {"url": "required"}
    shown = api.patch(url, {"name": "Desk"}).text + str(Channel.objects.values().get())
    assert "t0ken" not in shown
    assert SECRET not in shown
    assert api.post(f"{url}test/").json()["recipient_label"] == "Desk"
    settings.ALLOWED_OUTBOUND_HOSTS = []
    assert errors(api.patch(url, {"url": f"https://{receiver.host}/"})) == {"url": "private"}


def test_the_admin_offers_a_secret_once(project, receiver, manager, engineer):
    browser = browser_as(manager)
    secret = browser.get("/admin/alerts/channel/add/").context["adminform"].form.initial["secret"]
    filled = {"project": project.pk, "name": "SOC", "service": "webhook", "enabled": "on", "secret": secret}
    assert "Enter the channel" in browser.post("/admin/alerts/channel/add/", filled).text
    browser.post("/admin/alerts/channel/add/", filled | {"url": f"http://{receiver.host}/t0ken"})
    channel = Channel.objects.get()
    for member in (manager, engineer):
        page = browser_as(member).get(channel.admin_url).text
        assert ("SOC" in page, secret in page, "t0ken" in page) == (True, False, False)
    browser.post(f"/admin/alerts/channel/{channel.pk}/send-test/", {"confirmed": 1})
    deliver()
    assert Webhook(secret).verify(receiver.requests[0].body, receiver.requests[0].headers)["type"] == "test"
