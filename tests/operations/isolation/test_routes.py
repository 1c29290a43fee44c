"""Walks every API route and admin page. A new one is walked by itself, or fails here for want of a row."""

import re
from base64 import b64encode

import pytest
from django.contrib import admin as back_office
from django.db import connection
from django.test.utils import CaptureQueriesContext

from alerts.models.ledger import Notification
from core.models import ApiKey, Project
from core.tenancy.owned import Owned
from scans.models.batches import Batch
from scans.models.findings import Finding
from scans.models.targets import Target
from tests.clients import api_as, browser_as
from tests.operations.furniture import PACKAGE, furnish
from tests.operations.isolation.routes import OUTSIDE, every_route, routes
from tests.scans.builders import sbom

ROLES = ["outsider", "auditor", "non-participant"]
PART_OF_THE_WORD = "zeb"


def expected(role, route, method):
    """A refusal must come before the input is looked at, or a 400 could hide a missing check."""
    models = [route.named_model(name) for name in route.parameters]
    if not any(issubclass(model, Owned) for model in models):
        return None
    if role == "outsider" or (
        role == "non-participant" and (models[0].project_path is not None or Batch in models)
    ):
        return {403, 404, 405} if method != "get" else {403, 404}
    if role == "auditor" and method != "get" and route.template.startswith("api/"):
        return {403, 404, 405}
    # The auditor reads everything, which shows that the others' 404 is a refusal and no wrong address.
    return {200, 302, 403, 405} if role == "auditor" and ApiKey not in models else None


def bulk_request(hidden):
    """Valid input for the routes that name their rows in the body."""
    target = hidden[Target]
    return {
        "targets": [target.uid],
        "findings": [hidden[Finding].uid],
        "uids": [hidden[Notification].uid],
        "notifications": [hidden[Notification].uid],
        "verdict": "accepted",
        "reason": "None",
        "project": target.uid,
        "bom": b64encode(sbom()).decode(),
    }


def test_no_route_lies_outside_the_walk():
    known = ("admin/", "api/", *OUTSIDE)
    assert [route.template for route in every_route() if not route.template.startswith(known)] == [""]


@pytest.mark.parametrize("role", ROLES)
def test_no_api_route_leaks_or_writes(world, visit, admin, role):
    hidden, insider = world.hidden, api_as(admin)
    visitor, own = visit(role, api_as)
    details = {r.model: r for r in routes("api/") if getattr(r.view, "actions", {}).get("get") == "retrieve"}
    probe = {"q": PACKAGE, "name": hidden[Target].key, "project": hidden[Project].uid}
    for route in routes("api/"):
        path = route.path(hidden)
        # What an admin reads is valid input, and it points at the hidden rows.
        copy = insider.get(details[route.model].path(hidden)).json() if route.model in details else {}
        for method in route.methods:
            if method == "get":
                visitor.ask("get", path, expect=expected(role, route, method))
                visitor.ask("get", path, probe)
            elif route.parameters:
                visitor.ask(method, path, copy, expect=expected(role, route, method))
            else:
                visitor.ask(method, path, copy | {"key": "copy"})
                visitor.ask(method, path, bulk_request(hidden))
        if own and "patch" in route.methods and route.parameters:
            for name, value in copy.items():
                if any(word in str(value) for word in visitor.words[1:]):
                    visitor.ask("patch", route.path(own), {name: value})
    assert visitor.faults == []


@pytest.mark.parametrize("role", ROLES)
def test_no_admin_page_leaks_or_writes(world, visit, role):
    hidden = world.hidden
    visitor, _ = visit(role, browser_as)
    ids = {model._meta.model_name: row.pk for model, row in hidden.items()}
    for route in routes("admin/"):
        path = route.path(hidden)
        if route.view.__name__ == "changelist_view":
            visitor.ask("get", path)
            for action in ["delete_selected", *(route.page.actions or [])]:
                chosen = {"action": action, "_selected_action": hidden[route.model].pk}
                visitor.ask("post", path, chosen | {"post": "yes", "confirmed": "1", **bulk_request(hidden)})
        else:
            probe = {} if route.parameters else {"q": PACKAGE, "s": PART_OF_THE_WORD, **ids}
            visitor.ask("get", path, probe, expect=expected(role, route, "get"))
            filled = {"post": "yes", "confirmed": "1", "name": "Copy", "note": "Note", **ids}
            visitor.ask("post", path, filled, expect=expected(role, route, "post"))
    for model, page in back_office.site._registry.items():
        for field in page.autocomplete_fields:
            asked = {"app_label": model._meta.app_label, "model_name": model._meta.model_name}
            visitor.ask(
                "get", "/admin/autocomplete/", asked | {"field_name": field, "term": PART_OF_THE_WORD}
            )
    assert visitor.faults == []


def test_the_walk_notices_what_an_admin_sees_and_changes(world, visit, admin):
    visitor, _ = visit("outsider", lambda _: api_as(admin))
    visitor.ask("patch", f"/api/v1/projects/{world.hidden[Project].uid}/", {"name": "Renamed"}, expect={404})
    faults = [re.search(r"(shows|changes|answers) .*", fault)[0] for fault in visitor.faults]
    assert {"shows zebra", "changes a Project", "answers 200"} <= set(faults)


def test_every_list_makes_a_fixed_number_of_queries(world, admin):
    api, browser = api_as(admin), browser_as(admin)
    lists = [(api, r) for r in routes("api/") if getattr(r.view, "actions", {}).get("get") == "list"]
    lists += [(browser, r) for r in routes("admin/") if r.view.__name__ in ("changelist_view", "index")]

    def queries():
        for client, route in lists:
            with CaptureQueriesContext(connection) as made:
                assert client.get(route.path(world.hidden)).status_code in (200, 403), route.template
            yield route.template, len(made)

    few = dict(queries())
    furnish("second")
    furnish("third")
    assert {path: (few[path], count) for path, count in queries() if count > few[path]} == {}
