from recurrence.admin import (
    batches,
    doing,
    evidence,
    filters,
    frequencies,
    jobs,
    overview,
    plans,
    rounds,
    schedules,
)

__all__ = [
    "batches",
    "doing",
    "evidence",
    "filters",
    "frequencies",
    "jobs",
    "overview",
    "plans",
    "rounds",
    "schedules",
]
