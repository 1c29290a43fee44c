import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pytest
from django.core.management import call_command
from django.core.management.base import CommandError
from django.db import connection

from compliance_site.operations.backups import writing
from compliance_site.settings import security
from core.models import Project, Tenant
from core.tenancy.identity import in_tenant, system
from tests.factories import ProjectFactory
from tests.operations.conftest import output_of, stored
from tests.operations.furniture import every_row, furnish
from tests.processes import manage

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def backup(tmp_path, monkeypatch):
    monkeypatch.setattr(security, "KEY_FILE", tmp_path / "restored_key")

    def take():
        output_of("backup", path := tmp_path / "backup.zip")
        return path

    return take


def lose_everything(uploads):
    with system("command"):
        call_command("flush", interactive=False)
    shutil.rmtree(uploads, ignore_errors=True)


def test_a_restore_brings_back_every_row_file_and_key(tenant, backup, uploads, settings):
    furnish("路由器")
    deleted = ProjectFactory().pk
    Project.objects.filter(pk=deleted).delete()
    settings.SECRET_KEY_FALLBACKS = ["earlier"]
    before, path = (every_row(), stored(uploads)), backup()
    lose_everything(uploads)
    output_of("restore", path)
    assert (every_row(), stored(uploads)) == before
    assert security.stored_keys() == [settings.SECRET_KEY, "earlier"]
    assert ProjectFactory().pk > deleted
    assert os.name == "nt" or path.stat().st_mode & 0o077 == 0


@pytest.mark.skipif(connection.vendor != "postgresql", reason="the move needs TEST_DATABASE_URL")
def test_everything_survives_a_move_to_sqlite_and_back_to_postgresql(tenant, backup, uploads, tmp_path):
    furnish("路由器")
    before, embedded = (every_row(), stored(uploads)), tmp_path / "embedded"
    for arguments in (("restore", backup()), ("backup", tmp_path / "move.zip")):
        assert manage(embedded, *arguments).stderr == ""
    lose_everything(uploads)
    output_of("restore", tmp_path / "move.zip")
    assert (every_row(), stored(uploads)) == before
    furnish("new")  # every sequence goes on from where it was


def test_writers_go_on_during_a_backup_and_it_holds_none_of_their_work(project, backup, uploads, monkeypatch):
    read_pages = writing.read_pages

    def write():
        with in_tenant(project.tenant_id):
            ProjectFactory()
        connection.close()

    def read_then_let_others_write(model):
        yield from read_pages(model)
        if model is Tenant:
            with ThreadPoolExecutor() as other:
                other.submit(write).result()

    monkeypatch.setattr(writing, "read_pages", read_then_let_others_write)
    path = backup()
    assert Project.objects.count() == 2
    lose_everything(uploads)
    output_of("restore", path)
    assert list(Project.objects.all()) == [project]


def test_a_lost_upload_fails_the_command_but_the_rest_is_saved(tenant, backup, uploads, tmp_path):
    furnish("zebra")
    shutil.rmtree(uploads / "evidence")
    with pytest.raises(CommandError, match=r"lacks 1 files.*evidence/"):
        backup()
    assert ZipFile(tmp_path / "backup.zip").testzip() is None
    with pytest.raises(CommandError, match="exists already"):
        backup()


def test_a_restore_refuses_what_it_cannot_do_whole(project, backup, uploads, settings, monkeypatch):
    def refused(cause, data):
        path.write_bytes(data)
        with pytest.raises(CommandError, match=cause):
            output_of("restore", path)

    whole = (path := backup()).read_bytes()
    inside = ZipFile(path).getinfo("tables/auth_permission.jsonl").header_offset + 200
    refused("not empty", whole)
    lose_everything(uploads)
    refused("damaged", whole[: len(whole) // 2])
    refused("damaged", whole[:inside] + bytes(8) + whole[inside + 8 :])
    monkeypatch.setenv("SECRET_KEY", "another")
    settings.SECRET_KEY = "another"
    refused("another SECRET_KEY", whole)
    assert not Tenant.objects.exists()
