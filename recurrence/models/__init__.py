from recurrence.models.calendars import CalendarKey
from recurrence.models.evidence import Evidence
from recurrence.models.frequencies import Frequency
from recurrence.models.jobs import Job, Question
from recurrence.models.rounds import Answer, Round, RoundRun

__all__ = ["Answer", "CalendarKey", "Evidence", "Frequency", "Job", "Question", "Round", "RoundRun"]
