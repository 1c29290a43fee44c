"""Whatever runs in the background or across tenants must be in `compliance_site.background.steps`."""

import ast
from pathlib import Path

from django.utils.module_loading import import_string

from compliance_site.background.steps import ACROSS_TENANTS, STEPS, TASKS, WORKERS
from compliance_site.celery import app

ROOT = Path(__file__).parents[3]
PACKAGES = ["compliance_site", "recurrence", "support_end", "alerts", "scans", "core"]
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): path.read_text(encoding="utf-8")
    for package in PACKAGES
    for path in (ROOT / package).rglob("*.py")
}


def calls_to(name):
    """Each call, with the module that makes it."""
    for module, source in MODULES.items():
        for node in ast.walk(ast.parse(source)) if f"{name}(" in source else ():
            if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] == name:
                yield module, node


def test_every_use_of_a_system_identity_and_every_claim_is_listed():
    # The one call whose identity is no literal runs the listed steps.
    found = {(module, getattr(call.args[0], "value", None)) for module, call in calls_to("system")}
    found = {(module, duty) for module, duty in found if module != "compliance_site.background.running"}
    found |= {(module, "claim") for module, _ in calls_to("claim")}
    assert found == {(step.path, step.identity) for step in ACROSS_TENANTS}


def test_every_celery_task_is_listed():
    assert {name for name in app.tasks if not name.startswith("celery.")} == set(TASKS)
    assert [name for name, source in MODULES.items() if "shared_task" in source or ".task(" in source] == [
        "compliance_site.celery"
    ]


def test_every_listed_step_and_worker_exists():
    assert all(callable(import_string(entry.path)) for entry in [*STEPS, *WORKERS.values()])
