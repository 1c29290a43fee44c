"""Asking for something as one person, and noting what they got to see or change."""

import re

from django.db import connection, transaction

from core.models import ApiKey
from recurrence.models.calendars import CalendarKey
from tests.operations.furniture import every_row

WRITE = re.compile(r"\b(INSERT INTO|UPDATE|DELETE FROM) (?!\"django_session)")
PERSONAL = (ApiKey, CalendarKey)  # everyone may make their own


def links(model, row):
    return [(field.related_model, row[field.attname]) for field in model._meta.fields if field.is_relation]


class Visitor:
    """`frozen` rows must not change. Nothing may come to point at `closed` ones, or show `words`."""

    def __init__(self, client, *, frozen, closed, words):
        self.client, self.frozen, self.closed, self.words = client, frozen, closed, words
        self.client.raise_request_exception = False
        self.before = self.guarded()
        self.faults = []

    def guarded(self):
        return {
            (model, pk): row
            for (model, pk), row in every_row().items()
            if (model, pk) in self.frozen
            or (model not in PERSONAL and self.closed.intersection(links(model, row)))
        }

    def ask(self, method, path, data=None, *, expect=None):
        """Whatever the request writes is undone."""
        statements = []

        def note(execute, sql, *arguments):
            statements.append(sql)
            return execute(sql, *arguments)

        with transaction.atomic():
            with connection.execute_wrapper(note):
                response = getattr(self.client, method)(path, data)
            after = self.guarded() if any(map(WRITE.search, statements)) else self.before
            transaction.set_rollback(True)
        shown = f"{response.getvalue().decode(errors='replace')} {response.headers}".lower()
        asked = f"{path} {data}".lower()
        changed = {key[0].__name__ for key in self.before | after if self.before.get(key) != after.get(key)}
        faults = [f"shows {word}" for word in self.words if word in shown and word not in asked]
        faults += [f"changes a {name}" for name in changed]
        if response.status_code >= 500 or (expect and response.status_code not in expect):
            faults.append(f"answers {response.status_code}")
        self.faults += [f"{method.upper()} {path} {str(data or '')[:80]} {fault}" for fault in faults]
        return response
