from importlib import import_module

import pytest
from django.apps import apps
from django.core.cache import cache
from hypothesis import settings as hypothesis_settings

from core.tenancy.identity import in_tenant
from tests.factories import MembershipFactory, ProjectFactory, TenantFactory, join
from tests.smtp import MailServer

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def fresh_rate_limits():
    cache.clear()


@pytest.fixture
def tenant(db):
    """The test runs inside this tenant. For threads or processes, add django_db(transaction=True)."""
    # A transactional test empties every table, the seeded ones too.
    for app in ("core", "recurrence"):
        import_module(f"{app}.migrations.0002_seed").seed(apps, None)
    tenant = TenantFactory(key="acme", name="Acme")
    with in_tenant(tenant.pk):
        yield tenant


@pytest.fixture
def project(tenant):
    return ProjectFactory(key="router", name="Router")


@pytest.fixture
def admin(tenant):
    return MembershipFactory(role="admin", user__email="admin@example.com", user__name="Admin")


@pytest.fixture
def auditor(tenant):
    return MembershipFactory(role="auditor", user__email="auditor@example.com", user__name="Auditor")


@pytest.fixture
def manager(project):
    return join(project, "manager", email="manager@example.com", name="Manager")


@pytest.fixture
def engineer(project):
    return join(project, email="engineer@example.com", name="Engineer")


@pytest.fixture
def outsider(db):
    """The admin of another tenant."""
    with in_tenant(TenantFactory().pk):
        return MembershipFactory(role="admin")


@pytest.fixture
def smtp(settings):
    server = MailServer()
    server.controller.start()
    settings.EMAIL_URL = f"smtp://127.0.0.1:{server.port}"
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
    yield server
    server.controller.stop()
