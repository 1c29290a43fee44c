from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from alerts.addresses import address_of_channel
from alerts.channels import save_channel, send_test
from alerts.models.channels import Channel
from alerts.serializers import NotificationSerializer
from core.projects.endpoints import Serializer, WriteEndpoint, route


class ChannelSerializer(Serializer[Channel]):
    url = serializers.CharField(write_only=True, required=False, max_length=2000)
    secret = serializers.CharField(
        write_only=True, required=False, help_text="For a webhook: whsec_ and base64."
    )

    class Meta:
        model = Channel
        fields = ["uid", "project", "name", "service", "enabled", "destination", "url", "secret"]

    def store(self, row: Channel, /, **others: Any) -> None:
        save_channel(row, **others)


@route("channels")
class ChannelEndpoint(WriteEndpoint[Channel]):
    queryset = Channel.objects.select_related("project")
    serializer_class = ChannelSerializer
    filterset_fields = ["project", "service", "enabled"]
    ordering_fields = search_fields = ["name"]

    @extend_schema(request=None, responses={201: NotificationSerializer})
    @action(detail=True, methods=["post"])
    def test(self, request: Request, uid: str) -> Response:
        """Send a test message to this channel."""
        channel = self.get_object()
        row = send_test(address_of_channel(channel), by=self.member, project=channel.project)
        return Response(NotificationSerializer(row).data, status.HTTP_201_CREATED)
