import re
from datetime import timedelta

from django.core.management import call_command
from django.test import Client

from alerts.models.cases import Case
from compliance_site.background.running import run_duty
from tests.advisories import load_kev
from tests.alerts.cases.builders import as_shown
from tests.alerts.scanning import ship
from tests.clients import api_as, browser_as
from tests.factories import join
from tests.proof.packs import deliver, records, rows, unzip
from tests.scans.builders import run_all
from tests.smtp import text_of


def test_a_kev_entry_leads_to_three_filings_and_a_pack_that_verifies(
    time_machine, project, target, smtp, tmp_path, capsys
):
    def wait(**time):
        time_machine.shift(timedelta(**time))
        assert run_duty("sweep") == []
        run_all()
        deliver()

    time_machine.move_to("2027-03-01T00:00Z", tick=False)
    deputy = join(project, deputy=True, email="deputy@example.com", name="Deputy")
    ship(target, "medium")
    wait(minutes=30)
    assert smtp.messages == []

    load_kev("CVE-2026-0003")
    wait(minutes=30)
    assert "exploited 1" in smtp.to("engineer@example.com")[0]["Subject"]

    wait(hours=4)
    escalation = text_of(smtp.to("deputy@example.com")[0])
    wait(minutes=10)
    Client().post(re.search(r"/acknowledge/\S+", escalation)[0])

    browser, form = browser_as(deputy), re.search(r"/admin/alerts/case/add/\S+", escalation)[0]
    browser.post(form, as_shown(browser.get(form)) | {"aware_at": "2027-03-01T13:10"})
    api, case = api_as(deputy), f"/api/v1/cases/{Case.objects.get().uid}/"
    wait(hours=13)
    assert "Early warning: 11 h 0 min left" in smtp.to("deputy@example.com")[1]["Subject"]
    api.patch(case, {"remedy_at": "2027-03-02T01:00"})
    for stage in ("early_warning", "notification", "final_report"):
        filed = api.post(f"{case}filings/", {"stage": stage, "reference": f"R-{stage}"}).json()
        wait(hours=1)
    assert filed["status"] == "reported"

    call_command("evidence_pack", "router", "--output", path := tmp_path / "pack.zip")
    call_command("verify_pack", path)
    assert "verifies" in capsys.readouterr().out
    pack = unzip(path.read_bytes())
    assert [record["event"] for record in records(pack) if "event" in record] == [
        "opened",
        "changed",
        *["filed"] * 3,
    ]
    assert (
        "2027-03-01 09:00 Firmware exploited 1, critical 0, high 0 CVE-2026-0003"
        " 2027-03-01 09:00 · Engineer <engineer@example.com>"
        " 2027-03-01 13:00 · Deputy <deputy@example.com>"
        " 2027-03-01 13:10 · deputy@example.com"
    ) in rows(pack)
    assert "Early warning 2027-03-02 13:10 2027-03-02 02:10 Filed on time R-early_warning —" in rows(pack)
