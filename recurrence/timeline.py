"""A job's rounds, runs and evidence as one list, newest first."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import F, QuerySet

from recurrence.models.evidence import Evidence
from recurrence.models.jobs import Job
from recurrence.models.rounds import Round
from recurrence.runs import runs_of
from scans.models.runs import Run

# Of events at one instant, a round's start comes first and its completion last.
KINDS = ("round_started", "run", "evidence", "round_completed")


class Event(NamedTuple):
    kind: str
    at: datetime
    round_number: int
    round: Round | None = None
    run: Run | None = None
    evidence: Evidence | None = None


class Timeline:
    """Has a length and takes slices, like a queryset, so it reads only as far back as the page in view."""

    def __init__(self, job: Job, runs: QuerySet[Run] | None = None) -> None:
        rounds = job.rounds.annotate(round_number=F("number"))
        evidence = Evidence.objects.filter(round__job=job).select_related(
            "round__job", "supersedes", "superseded_by"
        )
        self.sources: dict[str, QuerySet[Any]] = {
            "round_started": rounds.annotate(at=F("started_at")),
            "run": runs_of(job, runs).annotate(at=F("created_at")),
            "evidence": evidence.annotate(at=F("created_at"), round_number=F("round__number")),
            "round_completed": rounds.filter(status=Round.Status.COMPLETED).annotate(at=F("finished_at")),
        }

    def __len__(self) -> int:
        return sum(rows.count() for rows in self.sources.values())

    def __getitem__(self, part: slice) -> Sequence[Event]:
        events = [
            Event(kind, row.at, row.round_number, **{kind.partition("_")[0]: row})
            for kind, rows in self.sources.items()
            for row in rows.order_by("-at", "-pk")[: part.stop]
        ]
        events.sort(key=lambda event: (event.at, event.round_number, KINDS.index(event.kind)), reverse=True)
        return events[part]
