from recurrence.admin import batches, schedules

__all__ = ["batches", "schedules"]
