from recurrence.models.calendars import CalendarKey
from recurrence.models.evidence import Evidence
from recurrence.models.frequencies import Frequency
from recurrence.models.jobs import Job, Question
from recurrence.models.rounds import Answer, Round, RoundRun
from recurrence.models.schedules import Firing, Schedule

__all__ = [
    "Answer",
    "CalendarKey",
    "Evidence",
    "Firing",
    "Frequency",
    "Job",
    "Question",
    "Round",
    "RoundRun",
    "Schedule",
]
