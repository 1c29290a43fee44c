"""Assignees are nudged before a round's time is up, and managers are told once after."""

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from recurrence.models.jobs import Job
from recurrence.models.rounds import Round
from recurrence.reminders import Stage, remind
from recurrence.statements import follow_keys
from recurrence.stopping import ENDED

CHUNK = 500


def nudge() -> None:
    while nudge_some():
        pass


@transaction.atomic
def nudge_some() -> bool:
    follow_keys()
    now = timezone.now()
    waiting = Round.objects.filter(nudge_at__lte=now)
    candidates = list(waiting.values_list("job", flat=True)[:CHUNK])
    # Every writer of a round holds its job first.
    held = Job.objects.filter(pk__in=candidates).select_for_update(skip_locked=True, no_key=True)
    rounds = waiting.filter(job__in=list(held.values_list("pk", flat=True)))
    ending, over = rounds.filter(deadline__gt=now), rounds.exclude(deadline__gt=now)
    for stage, some in ((Stage.NUDGE, ending), (Stage.OVERDUE, over)):
        remind(list(Job.objects.filter(pk__in=some.values("job")).exclude(ENDED)), stage)
    return bool(over.update(nudge_at=None) + ending.update(nudge_at=F("deadline")))
