from typing import Any

from rest_framework import serializers

from core.outbound.credentials import LONGEST_SECRET, save_credential
from core.outbound.models import Credential
from core.projects.endpoints import Serializer, WriteEndpoint, route


class CredentialSerializer(Serializer[Credential]):
    secret = serializers.CharField(write_only=True, required=False, max_length=LONGEST_SECRET)

    class Meta:
        model = Credential
        fields = ["uid", "key", "name", "host", "username", "secret"]

    def store(self, row: Credential, /, **others: Any) -> None:
        save_credential(row, **others)


@route("credentials")
class CredentialEndpoint(WriteEndpoint[Credential]):
    """Tokens for git servers. The secret is never returned, and a changed host needs it again."""

    queryset = Credential.objects.all()
    serializer_class = CredentialSerializer
    filterset_fields = ["key", "host"]
    search_fields = ["name", "key", "host"]
    ordering_fields = ["name", "host"]
