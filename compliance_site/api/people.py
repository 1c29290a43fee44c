from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import mixins, serializers
from rest_framework.request import Request

from compliance_site.people.inviting import invite
from compliance_site.people.leaving import places_of, remove_member, remove_participant
from core.models import Membership, Participant, User
from core.projects.access import holds_everywhere
from core.projects.endpoints import MemberField, ReadEndpoint, Serializer, WriteEndpoint, route
from core.tenancy.invitations import Invitation
from core.tenancy.membership import set_role
from core.tenancy.owned import Right


class HandoverSerializer(serializers.Serializer[Any]):
    reassign_to = MemberField(required=False)


def successor(request: Request) -> User | None:
    handover = HandoverSerializer(data=request.query_params)
    handover.is_valid(raise_exception=True)
    user: User | None = handover.validated_data.get("reassign_to")
    return user


REASSIGN_TO = OpenApiParameter("reassign_to", description="The address of whoever takes over their jobs.")
hands_over = extend_schema_view(destroy=extend_schema(parameters=[REASSIGN_TO]))


class ParticipantSerializer(Serializer[Participant]):
    user = MemberField()
    name = serializers.CharField(source="user.name", read_only=True)

    class Meta:
        model = Participant
        fields = ["uid", "project", "user", "name", "role", "deputy"]

    def validate_user(self, user: User) -> User:
        if isinstance(self.instance, Participant) and self.instance.user != user:
            raise serializers.ValidationError(_("Remove this participant and add the other person instead."))
        return user


@route("participants")
@hands_over
class ParticipantEndpoint(WriteEndpoint[Participant]):
    queryset = Participant.objects.select_related("project", "user")
    serializer_class = ParticipantSerializer
    filterset_fields = ["project", "role", "deputy", "user__email"]
    search_fields = ["user__email", "user__name"]
    ordering_fields = ["role", "user__email"]

    def perform_destroy(self, instance: Participant) -> None:
        remove_participant(instance, successor=successor(self.request), by=self.member.user)


class MemberSerializer(Serializer[Membership]):
    email = serializers.EmailField(source="user.email", read_only=True)
    name = serializers.CharField(source="user.name", read_only=True)

    class Meta:
        model = Membership
        fields = ["uid", "email", "name", "role"]

    def store(self, row: Membership, /, **others: Any) -> None:
        set_role(row, role=row.role)


@route("members")
@hands_over
class MemberEndpoint(mixins.UpdateModelMixin, mixins.DestroyModelMixin, ReadEndpoint[Membership]):
    """The tenant's people. Only the role can be changed; to add someone, invite them."""

    queryset = Membership.objects.select_related("user")
    serializer_class = MemberSerializer
    filterset_fields = ["role", "user__email"]
    search_fields = ["user__email", "user__name"]
    ordering_fields = ["role", "user__email"]

    def perform_destroy(self, instance: Membership) -> None:
        successors = dict.fromkeys(places_of(instance), successor(self.request))
        remove_member(instance, successors=successors, by=self.member.user)


class InvitationSerializer(Serializer[Invitation]):
    class Meta:
        model = Invitation
        fields = ["uid", "email", "role", "invited_by", "expires_at"]

    def create(self, validated_data: dict[str, Any]) -> Invitation:
        return invite(**{"role": Membership.Role.MEMBER, **validated_data}, by=self.member.user)


@route("invitations")
class InvitationEndpoint(mixins.CreateModelMixin, mixins.DestroyModelMixin, ReadEndpoint[Invitation]):
    """Inviting an address again replaces its invitation."""

    queryset = Invitation.objects.all()
    serializer_class = InvitationSerializer
    filterset_fields = ["email", "role"]
    search_fields = ["email"]
    ordering_fields = ["email", "expires_at"]

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        shown = holds_everywhere(self.member, Right.READ)
        return super().filter_queryset(queryset if shown else queryset.none())
