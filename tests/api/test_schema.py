"""schemathesis against every operation, in process, on a row of each kind. API_EXAMPLES asks for more."""

import os
import socket
import traceback

import pytest
import schemathesis
from django.core.wsgi import get_wsgi_application
from django.db import connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from core.models import ApiKey, Project
from scans.models.runs import Run
from tests.clients import api_as
from tests.operations.furniture import furnish

EXAMPLES = int(os.environ.get("API_EXAMPLES", 4))
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]


@pytest.fixture
def schema(admin, settings, monkeypatch):
    def unknown(*arguments, **options):
        raise socket.gaierror

    settings.API_RATE_PER_MINUTE = 0
    furnish("sample")
    monkeypatch.setattr(socket, "getaddrinfo", unknown)  # a made-up URL is not even looked up
    # Or the end of a request would end the test's transaction.
    monkeypatch.setattr(connections["default"], "close_if_unusable_or_obsolete", lambda: None)
    return schemathesis.openapi.from_wsgi("/api/v1/schema/", get_wsgi_application())


def real_values(api, path):
    """Random ids would get no further than a 404."""
    listed = api.get("/".join(path.split("/")[:4]) + "/")
    row = listed.json().get("results", [{}])[0] if listed.status_code == 200 and "{" in path else {}
    project, run = Project.objects.get(), Run.objects.first()
    known = {
        "project": project.uid,
        "project_uid": project.uid,
        "token": run.uid,
        "user": "admin@example.com",
    }
    return {name: str(value) for name, value in known.items()} | {
        name: row[name] for name in ("uid", "key", "code") if name in row
    }


def exercise(operation, real, headers):
    """Gives the statuses that it answered with."""
    statuses = set()

    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(st.one_of(operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode))
    def ask(case):
        for given_values in (case.path_parameters, case.body):
            if isinstance(given_values, dict):
                given_values.update({name: real[name] for name in given_values.keys() & real.keys()})
        with transaction.atomic():
            statuses.add(case.call_and_validate(headers=headers, checks=CHECKS).status_code)
            transaction.set_rollback(True)

    ask()
    return statuses


def test_no_request_gets_a_server_error_or_a_reply_that_breaks_the_schema(schema, admin):
    api, headers = api_as(admin), {"X-Api-Key": ApiKey(membership=admin).issue()}
    faults, succeeded = {}, 0
    operations = [found.ok() for found in schema.get_all_operations()]
    for operation in operations:
        try:
            succeeded += min(exercise(operation, real_values(api, operation.path), headers)) < 300
        except (Exception, BaseExceptionGroup) as fault:
            faults[operation.label] = "".join(traceback.format_exception(fault, limit=0))
    assert faults == {}, "\n".join(f"{label}\n{fault}" for label, fault in faults.items())
    assert succeeded > len(operations) / 2
