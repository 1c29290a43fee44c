import pytest
from django.core.exceptions import ValidationError

from core.outbound.credentials import save_credential, secret_for
from core.outbound.models import Credential
from tests.clients import api_as, browser_as, errors
from tests.factories import TargetFactory

FIELDS = {"name": "Git", "host": "git.example", "secret": "s3cret"}


@pytest.fixture
def credential(tenant):
    return save_credential(Credential(name="Git", host="git.example"), secret="s3cret")


def stored_secret(url="https://git.example/a.git"):
    return secret_for(Credential.objects.get(), url)


def test_the_api_stores_a_secret_encrypted_and_never_returns_it(admin):
    api = api_as(admin)
    made = api.post("/api/v1/credentials/", FIELDS, format="json")
    assert made.status_code == 201
    assert set(made.json()) == {"uid", "key", "name", "host", "username"}
    assert api.get("/api/v1/credentials/").json()["results"] == [made.json()]
    assert "s3cret" not in str(Credential.objects.values().get())
    assert stored_secret() == "s3cret"


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"secret": "two\nlines"}, {"secret": "invalid"}),
        ({"host": "git example"}, {"host": "invalid"}),
        ({"host": "other.example"}, {"secret": "required"}),
    ],
)
def test_a_bad_change_names_its_field_and_changes_nothing(admin, credential, change, expected):
    assert (
        errors(api_as(admin).patch(f"/api/v1/credentials/{credential.uid}/", change, format="json"))
        == expected
    )
    assert stored_secret() == "s3cret"


def test_a_pasted_address_becomes_its_host(credential):
    credential.host = " https://Git.Example/acme/router.git"
    assert save_credential(credential).host == "git.example"


def test_a_secret_is_given_only_for_its_own_host_and_port(credential):
    with pytest.raises(ValidationError, match=r"only for git\.example"):
        stored_secret("https://git.example.other.example/a.git")
    credential.host = "git.example:8443"
    save_credential(credential, secret="new")
    assert stored_secret("https://git.example:8443/a.git") == "new"
    with pytest.raises(ValidationError):
        stored_secret()


def test_only_the_tenants_admins_change_credentials(credential, manager, auditor, outsider):
    address = f"/api/v1/credentials/{credential.uid}/"
    for member in (manager, auditor):
        assert api_as(member).post("/api/v1/credentials/", FIELDS, format="json").status_code == 403
        assert api_as(member).patch(address, {"name": "Mine"}, format="json").status_code == 403
        page = browser_as(member).get(credential.admin_url)
        assert page.status_code == 200
        assert 'name="secret"' not in page.text
    assert api_as(outsider).get(address).status_code == 404
    assert browser_as(outsider).get(credential.admin_url).status_code == 404


def test_a_credential_in_use_is_not_deleted(admin, credential):
    TargetFactory(credential=credential)
    assert api_as(admin).delete(f"/api/v1/credentials/{credential.uid}/").status_code in (400, 409)
    assert stored_secret() == "s3cret"


def test_the_form_keeps_the_secret_unseen_and_asks_for_it_when_the_host_changes(admin):
    browser = browser_as(admin)
    assert "s3cret" not in browser.post("/admin/core/credential/add/", {**FIELDS, "name": ""}).text
    assert browser.post("/admin/core/credential/add/", FIELDS).status_code == 302
    credential = Credential.objects.get()
    page = browser.get(credential.admin_url).text
    assert "s3cret" not in page
    assert credential.encrypted_secret not in page
    moved = browser.post(credential.admin_url, {"name": "Git", "host": "other.example"})
    assert "changed host always needs it" in moved.text
    assert browser.post(credential.admin_url, {"name": "Renamed", "host": "git.example"}).status_code == 302
    assert stored_secret() == "s3cret"
