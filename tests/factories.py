import factory
from factory.django import DjangoModelFactory

from core.models import Audit, Membership, Participant, Party, PartyRole, Project, Tenant, User
from scans.models.targets import Target


class TenantFactory(DjangoModelFactory):
    class Meta:
        model = Tenant

    key = factory.Sequence("tenant-{}".format)
    name = factory.Sequence("Tenant {}".format)
    language = "en"


class UserFactory(DjangoModelFactory):
    class Meta:
        model = User

    email = factory.Sequence("user{}@example.com".format)
    name = factory.Sequence("User {}".format)


class MembershipFactory(DjangoModelFactory):
    class Meta:
        model = Membership

    user = factory.SubFactory(UserFactory)


class ProjectFactory(DjangoModelFactory):
    class Meta:
        model = Project

    name = factory.Sequence("Project {}".format)
    framework = "CRA_2024"


class AuditFactory(DjangoModelFactory):
    class Meta:
        model = Audit

    project = factory.SubFactory(ProjectFactory)
    name = factory.Sequence("Audit {}".format)


class PartyFactory(DjangoModelFactory):
    class Meta:
        model = Party

    project = factory.SubFactory(ProjectFactory)
    name = "PSIRT desk"
    email = "psirt@example.com"
    role = factory.LazyFunction(lambda: PartyRole.objects.get(key="vulnerability-contact"))


class TargetFactory(DjangoModelFactory):
    class Meta:
        model = Target

    project = factory.SubFactory(ProjectFactory)
    name = factory.Sequence("Target {}".format)


def join(project, role="member", deputy=False, **user):
    """A new member of the tenant who takes part in the project."""
    member = MembershipFactory(user=UserFactory(**user))
    Participant.objects.create(project=project, user=member.user, role=role, deputy=deputy)
    return member
