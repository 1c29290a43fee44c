"""`python -m tests.release 0.2.0` stores a data folder of this version, with one of every kind of row."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import django

from tests.processes import environment, manage
from tests.smtp import MailServer


def fill():
    from django.db import connection

    from alerts.delivery import deliver_next
    from alerts.models.channels import Channel
    from core.tenancy.identity import in_tenant
    from recurrence.models.jobs import Job
    from recurrence.rounds import complete
    from tests.factories import TenantFactory
    from tests.operations.furniture import furnish

    with in_tenant(TenantFactory(key="acme").pk):
        manager = furnish("sample")
        complete(Job.objects.get(kind="questionnaire"), by=manager.user)
        Channel.objects.update(enabled=False)
        while deliver_next():
            pass
    connection.cursor().execute("VACUUM")
    connection.close()


def main(version):
    mail = MailServer()
    mail.controller.start()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(environment(folder, EMAIL_URL=f"smtp://127.0.0.1:{mail.port}", FEED_SYNC="off"))
        manage(folder, "migrate").check_returncode()
        django.setup()
        fill()
        manage(folder, "evidence_pack", "sample", "--output", f"{folder}/pack.zip").check_returncode()
        shutil.make_archive(Path(__file__).with_name(version), "zip", folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
