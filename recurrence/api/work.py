"""What assignees send and read while they do a job."""

from typing import Any

from rest_framework import serializers

from core.projects.endpoints import UidField
from recurrence.api.evidence import EvidenceSerializer, InRoundSerializer
from recurrence.models.jobs import Question
from recurrence.timeline import KINDS
from scans.api.runs import RunSerializer


class QuestionSerializer(serializers.Serializer[Any]):
    """A question with its answer in the current round."""

    question = serializers.UUIDField(source="question.uid")
    question_text = serializers.CharField(source="question.text")
    text = serializers.CharField(source="answer.text", allow_null=True)
    carried_over = serializers.BooleanField(source="answer.carried_over", default=False)
    answered_by = serializers.CharField(source="answer.answered_by", allow_null=True)
    answered_at = serializers.DateTimeField(source="answer.answered_at", allow_null=True)


class SheetSerializer(serializers.Serializer[Any]):
    round = serializers.IntegerField()
    answers = QuestionSerializer(many=True)


class NewAnswerSerializer(serializers.Serializer[Any]):
    question = UidField(queryset=Question.objects.all())
    text = serializers.CharField(allow_blank=True, max_length=20_000)


class NewAnswersSerializer(InRoundSerializer):
    answers = NewAnswerSerializer(many=True)


class JobRunSerializer(RunSerializer):
    round = serializers.IntegerField(source="round_number")

    class Meta(RunSerializer.Meta):
        fields: Any = (*RunSerializer.Meta.fields, "round")


class EventSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(KINDS)
    at = serializers.DateTimeField()
    round = serializers.IntegerField(source="round_number")
    round_status = serializers.CharField(source="round.status", allow_null=True)
    run = RunSerializer(allow_null=True)
    evidence = EvidenceSerializer(allow_null=True)
