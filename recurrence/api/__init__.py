from recurrence.api import batches, evidence, frequencies, jobs, plans, rounds, schedules, work

__all__ = ["batches", "evidence", "frequencies", "jobs", "plans", "rounds", "schedules", "work"]
