from recurrence.api import batches, schedules

__all__ = ["batches", "schedules"]
