import pytest
from django.apps import apps
from django.db import connection

from core.models import Project
from core.tenancy.identity import IsolationError, in_tenant, nobody
from core.tenancy.owned import Owned, OwnedManager
from tests.operations.furniture import every_row, furnish

GLOBAL_APPS = {
    "account",
    "admin",
    "auth",
    "contenttypes",
    "django_celery_beat",
    "mfa",
    "sessions",
    "socialaccount",
}
GLOBAL_MODELS = {
    "core": {"Tenant", "User", "PartyRole", "Pulse"},
    "recurrence": {"Frequency"},
    "scans": {
        "Feed",
        "FeedLoad",
        "Advisory",
        "AdvisoryName",
        "AffectedPackage",
        "TouchedPackage",
        "KevEntry",
    },
}
OWNED = [model for model in apps.get_models() if issubclass(model, Owned)]
LINKS = [field.remote_field.through for model in OWNED for field in model._meta.local_many_to_many]


def test_every_model_belongs_to_a_tenant_or_is_listed_as_global():
    others = [model for model in apps.get_models() if model not in OWNED]
    listed = {f"{app}.{name}" for app, names in GLOBAL_MODELS.items() for name in names}
    assert {model._meta.label for model in others if model._meta.app_label not in GLOBAL_APPS} == listed
    assert [field for model in others for field in model._meta.fields if field.related_model in OWNED] == []


@pytest.mark.parametrize("model", OWNED)
def test_every_manager_of_tenant_data_raises_without_a_tenant(db, model):
    for manager in (*model._meta.managers, model._base_manager):
        assert isinstance(manager, OwnedManager)
        with nobody(), pytest.raises(IsolationError):
            manager.exists()


@pytest.mark.parametrize("model", [model for model in OWNED if model.project_path])
def test_every_project_path_leads_to_a_project(model):
    for step in model.project_path.split("__"):
        model = model._meta.get_field(step).related_model
    assert model is Project


def test_the_furniture_holds_one_of_everything(tenant):
    furnish("zebra")
    missing = {*OWNED, *LINKS} - {model for model, _ in every_row()}
    assert not missing, "Add these to tests/operations/furniture.py, so that the walks cover them"


@pytest.mark.skipif(connection.vendor != "postgresql", reason="policies need TEST_DATABASE_URL")
def test_a_policy_hides_every_table_of_tenant_data_from_plain_sql(tenant, outsider):
    def readable():
        with connection.cursor() as cursor:
            for model in OWNED + LINKS:
                cursor.execute(f"SELECT count(*) FROM {model._meta.db_table}")
                if cursor.fetchone()[0] > (model is type(outsider)):  # the outsider's own membership
                    yield model

    furnish("zebra")
    assert list(readable()) == OWNED + LINKS
    for identity in (in_tenant(outsider.tenant_id), nobody()):
        with identity:
            assert list(readable()) == []
