from rest_framework import serializers

from core.projects.endpoints import ReadEndpoint, Serializer, route
from recurrence.models.rounds import Answer, Round


class RoundAnswerSerializer(Serializer[Answer]):
    question_text = serializers.CharField(source="question.text")

    class Meta:
        model = Answer
        fields = ["question", "question_text", "text", "carried_over", "answered_by", "answered_at"]


class RoundSerializer(Serializer[Round]):
    job_key = serializers.CharField(source="job.key")
    job_name = serializers.CharField(source="job.name")
    completed_at = serializers.DateTimeField(allow_null=True)
    late = serializers.BooleanField()
    answers = RoundAnswerSerializer(many=True)

    class Meta:
        model = Round
        fields = [
            *("uid", "job", "job_key", "job_name", "number", "status", "due_at", "started_at", "skipped"),
            *("deadline", "completed_at", "completed_by", "late", "answers"),
        ]


@route("rounds")
class RoundEndpoint(ReadEndpoint[Round]):
    queryset = Round.objects.select_related("job").prefetch_related("answers__question")
    serializer_class = RoundSerializer
    filterset_fields = {
        "job": ["exact"],
        "job__project": ["exact"],
        "status": ["exact"],
        "due_at": ["gte", "lt"],
    }
    ordering_fields = ["due_at", "number"]
