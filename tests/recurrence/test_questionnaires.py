import pytest
from django.core.exceptions import ValidationError

from recurrence.jobs import save_job
from recurrence.models.rounds import Answer
from recurrence.questionnaires import asked, save_answers, sheet
from recurrence.rounds import complete
from tests.recurrence.builders import MONTHLY, make_job, tick


@pytest.fixture
def job(clock, project, engineer):
    job = make_job(project, engineer, recurrence=MONTHLY, questions=["Who has access?", "Any incidents?"])
    save_answers(job, dict(zip(asked(job), ["Two people", "None"], strict=True)), by=engineer.user)
    return job


def answers(number):
    return list(
        Answer.objects.filter(round__number=number).order_by("question").values_list("text", "carried_over")
    )


def test_a_new_round_starts_with_the_last_answers_and_earlier_rounds_keep_theirs(job, clock, engineer):
    clock("2027-01-31 09:00")
    tick(job)
    assert answers(2) == [("Two people", True), ("None", True)]
    save_answers(job, {asked(job)[0]: "Three people"}, by=engineer.user)
    assert answers(2) == [("Three people", False), ("None", True)]
    assert (answers(1), job.status) == ([("Two people", False), ("None", False)], "processing")


def test_a_dropped_question_keeps_its_answers_and_is_not_carried(job, clock):
    save_job(job, by=None, questions=["Backups tested?", "Any incidents?"])
    clock("2027-01-31 09:00")
    tick(job)
    assert [(str(question), given and given.text) for question, given in sheet(job)] == [
        ("Backups tested?", None),
        ("Any incidents?", "None"),
    ]
    assert (len(answers(1)), len(answers(2))) == (2, 1)


def test_the_answers_of_a_finished_round_cannot_change(job, engineer):
    complete(job, by=engineer.user)
    with pytest.raises(ValidationError, match="finished"):
        save_answers(job, {asked(job)[0]: "Nobody"}, by=engineer.user)
