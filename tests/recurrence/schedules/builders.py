from core.tenancy.identity import system
from recurrence.models.schedules import Schedule
from recurrence.schedules.closing import close_batches
from recurrence.schedules.firing import fire_due
from recurrence.schedules.saving import save_schedule
from scans.running import run_next


def make_schedule(targets=None, notify=None, **fields):
    schedule = Schedule(**{"name": "Weekly", "cron": "0 2 * * *", "time_zone": "UTC", **fields})
    return save_schedule(schedule, targets=targets, notify=notify)


def sweep():
    with system("sweep"):
        close_batches()
        fire_due()


def finish_scans():
    while run_next():
        pass
    with system("sweep"):
        close_batches()


def results(schedule):
    return list(schedule.firings.order_by("pk").values_list("result", flat=True))
