"""A questionnaire keeps its questions, and each round has its own answers."""

from collections.abc import Iterable, Mapping

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from core.models import User
from recurrence.locking import locked
from recurrence.models.jobs import Job, Question
from recurrence.models.rounds import Answer
from recurrence.rounds import current_round, require_round

MAX_QUESTIONS = 500


def asked(job: Job) -> list[Question]:
    return [question for question in job.questions.all() if question.position is not None]


def set_questions(job: Job, texts: Iterable[str]) -> None:
    wanted = list(dict.fromkeys(filter(None, map(str.strip, texts))))
    if wanted and job.kind != Job.Kind.QUESTIONNAIRE:
        raise ValidationError({"questions": _("Only a questionnaire has questions.")})
    if len(wanted) > MAX_QUESTIONS:
        cause = _("A questionnaire has at most %(most)s questions.") % {"most": MAX_QUESTIONS}
        raise ValidationError({"questions": cause})
    if wanted == [question.text for question in asked(job)]:
        return
    positions = {text: position for position, text in enumerate(wanted)}
    known = list(job.questions.all())
    for question in known:
        question.position = positions.pop(question.text, None)
    Question.objects.bulk_update(known, ["position"])
    Question.objects.bulk_create(
        Question(job=job, text=text, position=position) for text, position in positions.items()
    )


def sheet(job: Job) -> list[tuple[Question, Answer | None]]:
    """Each question with its answer in the current round."""
    given = Answer.objects.filter(round__job=job, round__number=job.round)
    answers = {answer.question_id: answer for answer in given}
    return [(question, answers.get(question.pk)) for question in asked(job)]


def save_answers(job: Job, texts: Mapping[Question, str], *, by: User, number: int | None = None) -> None:
    """Giving a carried-over answer again confirms it. An empty text removes the answer."""
    with locked(job) as row:
        require_round(row, number)
        current = current_round(row)
        if current.finished_at:
            raise ValidationError(_("This round is finished, so its answers cannot change."), "finished")
        if not set(texts) <= set(asked(row)):
            raise ValidationError({"question": _("This job does not ask that question.")})
        standing = {given.question_id: given.text for given in current.answers.filter(carried_over=False)}
        changed = {question: text for question, text in texts.items() if standing.get(question.pk) != text}
        current.answers.filter(question__in=changed).delete()
        now = timezone.now()
        Answer.objects.bulk_create(
            Answer(round=current, question=question, text=text, answered_by=by.email, answered_at=now)
            for question, text in changed.items()
            if text
        )
