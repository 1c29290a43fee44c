import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError
from django.db import connection
from filelock import FileLock

from alerts.models.ledger import Notification
from compliance_site import celery
from compliance_site.background import running
from compliance_site.background.steps import Step
from core.work.pulses import Pulse
from recurrence.models.jobs import Job

pytestmark = pytest.mark.django_db(transaction=True)


def results():
    return list(Notification.objects.values_list("result", flat=True))


def test_a_failed_scan_or_mail_is_only_a_result(apply, command):
    apply()
    command("tick")
    assert set(results()) == {"failed"}


def test_queue_only_leaves_the_work_to_workers(apply, command, smtp):
    apply()
    command("tick", "--queue-only")
    assert (set(results()), smtp.messages) == ({"pending"}, [])


def test_a_broken_step_exits_1_after_the_others_have_run(apply, command, monkeypatch):
    apply()
    monkeypatch.setattr(running, "STEPS", [Step("json.loads", "tick", ""), *running.STEPS])
    with pytest.raises(CommandError, match=r"json\.loads") as failure:
        command("tick")
    assert (failure.value.returncode, Job.objects.get(key="scan").round) == (1, 2)
    assert Pulse.objects.get(name="tick").broken_steps == ["json.loads"]


def test_a_second_tick_on_the_same_folder_exits_2(command, settings):
    with FileLock(settings.DATA_DIR / "tick.lock"), ThreadPoolExecutor() as pool:
        assert pool.submit(command, "tick").exception().returncode == 2


def test_one_wake_up_delivered_twice_at_once_sends_one_mail(apply, command, smtp):
    apply()
    command("tick", "--queue-only")
    together = threading.Barrier(2)

    def receive(queue):
        together.wait()
        celery.work(queue)
        connection.close()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(receive, ["mail"] * 2))
    assert len(smtp.to("tester@example.com")) == 1
