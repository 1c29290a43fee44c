import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from core.work.leases import LeaseLost, claim, finish, holding, postpone, renew
from scans.models.runs import Run
from tests.factories import TargetFactory


def waiting(count=1):
    return [Run.objects.create(target=TargetFactory(), trigger="manual") for _ in range(count)]


def take():
    return claim(Run.objects.order_by("pk"))


def test_a_held_row_is_not_taken_again_until_its_lease_ends(tenant):
    waiting()
    [first] = take()
    assert take() == []
    Run.objects.update(available_at=timezone.now())
    [second] = take()
    assert second.tries == 2
    for late_write in (renew, finish):
        with pytest.raises(LeaseLost):
            late_write(first)


def test_a_finished_row_is_never_taken_and_a_postponed_one_waits(tenant, time_machine):
    _, postponed = waiting(2)
    finish(*take())
    postpone(*take(), timezone.now() + timedelta(hours=1))
    assert take() == []
    time_machine.move_to(timezone.now() + timedelta(days=1))
    assert take() == [postponed]


@pytest.mark.django_db(transaction=True)
def test_workers_at_once_never_share_a_row(tenant):
    rows = waiting(20)

    def work(_):
        taken = [row for claimed in iter(take, []) for row in claimed]
        connection.close()
        return taken

    with ThreadPoolExecutor(4) as pool:
        taken = [row.pk for share in pool.map(work, range(4)) for row in share]
    assert sorted(taken) == [row.pk for row in rows]


@pytest.mark.django_db(transaction=True)
def test_a_lease_is_renewed_while_it_is_held(tenant, settings):
    settings.LEASE_SECONDS = 0.5
    waiting()
    [row] = take()
    with holding(row):
        for _ in range(200):
            if Run.objects.get().available_at > row.available_at:
                break
            time.sleep(0.05)
    assert Run.objects.get().available_at > row.available_at
