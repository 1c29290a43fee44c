from datetime import UTC, datetime

import pytest
from django.core.files.base import ContentFile

from alerts.acknowledging import acknowledge
from alerts.addresses import address_of
from alerts.cases.keeping import open_case
from alerts.models.cases import Case
from alerts.models.ledger import Notification
from recurrence.evidence import add_evidence
from recurrence.questionnaires import asked, save_answers
from recurrence.rounds import complete
from scans.models.triage import Triage
from tests.alerts.conftest import forget_servers, target, unlisted  # noqa: F401
from tests.alerts.scanning import ship
from tests.proof.packs import deliver, pack_of
from tests.recurrence.builders import make_job

START = datetime(2027, 3, 1, 1, 0, 0, 123456, tzinfo=UTC)


@pytest.fixture
def history(time_machine, project, target, engineer, smtp):  # noqa: F811
    """A record of every kind. Gives the job."""
    time_machine.move_to(START)
    user = engineer.user
    ship(target, "high")
    deliver()
    acknowledge(Notification.objects.get(kind="scan_alert"), by=address_of(user), via="link")
    Triage.objects.create(
        target=target, ids=["CVE-2026-0001"], package="high", verdict="accepted", reason="Unused"
    )
    open_case(Case(project=project, title="Practice", drill=True, aware_at=START), by=user)
    job = make_job(project, engineer, kind="questionnaire", questions=["Who has access?"])
    save_answers(job, {asked(job)[0]: "兩位工程師 <b>"}, by=user)
    add_evidence(job, by=user, file=ContentFile(b"minutes", name="會議紀錄.PDF"))
    complete(job, by=user)
    return job


@pytest.fixture
def pack(history, project):
    return pack_of(project)
