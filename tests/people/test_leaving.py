from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier

import pytest
from django.core.exceptions import ValidationError
from django.db import connection

from core.models import Membership, Participant, User
from core.tenancy.identity import in_tenant
from core.tenancy.membership import set_role
from tests.clients import api_as, browser_as, errors
from tests.factories import MembershipFactory, ProjectFactory
from tests.people.conftest import assignees, make_job, place


def test_removing_a_participant_offers_to_reassign_their_jobs(manager, engineer, project):
    job = make_job(project, engineer)
    browser, url = browser_as(manager), f"/admin/core/participant/{place(engineer, project).pk}/delete/"
    assert url in browser.get(project.admin_url).text
    assert "Reassign 1 job in Router to" in browser.get(url).text

    browser.post(url, {"confirmed": 1, f"project_{project.pk}": manager.user_id})

    assert assignees(job) == [manager.user]
    assert Participant.objects.get().user == manager.user


def test_the_api_hands_jobs_only_to_another_participant(manager, engineer, auditor, project):
    job = make_job(project, engineer)
    api, url = api_as(manager), f"/api/v1/participants/{place(engineer, project).uid}/?reassign_to="

    for refused in (auditor, engineer):
        assert errors(api.delete(url + refused.user.email)) == {"reassign_to": "not_participant"}
    assert assignees(job) == [engineer.user]

    assert api.delete(url + manager.user.email).status_code == 204
    assert assignees(job) == [manager.user]


def test_a_participant_cannot_be_swapped_for_someone_else(manager, engineer, auditor, project):
    url = f"/api/v1/participants/{place(engineer, project).uid}/"

    assert errors(api_as(manager).patch(url, {"user": auditor.user.email})) == {"user": "invalid"}


def test_removing_a_member_asks_per_project_and_ends_their_access(admin, manager, engineer, project):
    other = ProjectFactory()
    Participant.objects.create(project=other, user=engineer.user)
    jobs = [make_job(project, engineer), make_job(other, engineer)]
    their_key = api_as(engineer)

    browser_as(admin).post(
        f"/admin/core/membership/{engineer.pk}/delete/",
        {"confirmed": 1, f"project_{project.pk}": manager.user_id},
    )

    assert [assignees(job) for job in jobs] == [[manager.user], []]
    assert their_key.get("/api/v1/me/").status_code == 401
    assert User.objects.get(pk=engineer.user_id).is_active


def test_the_last_admin_can_be_neither_removed_nor_demoted(admin, outsider):
    MembershipFactory(role="admin", user__is_active=False)
    api, browser, url = api_as(admin), browser_as(admin), f"/api/v1/members/{admin.uid}/"

    assert errors(api.delete(url)) == errors(api.patch(url, {"role": "member"})) == {"role": "last_admin"}
    assert "last admin" in browser.post(admin.admin_url, {"role": "auditor"}).text
    assert "last admin" in browser.post(f"/admin/core/membership/{admin.pk}/delete/", {"confirmed": 1}).text
    assert Membership.objects.get(pk=admin.pk).role == "admin"


@pytest.mark.django_db(transaction=True)
def test_two_admins_who_step_down_at_once_leave_one(admin):
    both, together = [admin, MembershipFactory(role="admin")], Barrier(2)

    def step_down(member):
        together.wait()
        with in_tenant(member.tenant_id), suppress(ValidationError):
            set_role(member, role="member")
        connection.close()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(step_down, both))

    assert Membership.objects.filter(role="admin").count() == 1


def test_an_admin_steps_down_once_there_is_another(admin, engineer):
    api = api_as(admin)
    api.patch(f"/api/v1/members/{engineer.uid}/", {"role": "admin"})

    assert api.patch(f"/api/v1/members/{admin.uid}/", {"role": "member"}).json()["role"] == "member"


def test_an_admin_changes_nothing_of_a_user_but_their_role(admin, engineer):
    before = User.objects.values().get(pk=engineer.user_id)
    body = {"role": "auditor", "email": "x@example.com", "name": "X", "password": "x", "is_superuser": True}

    assert api_as(admin).patch(f"/api/v1/members/{engineer.uid}/", body).status_code == 200
    assert browser_as(admin).post(engineer.admin_url, body).status_code == 302
    assert api_as(admin).post("/api/v1/members/", body).status_code == 405
    assert User.objects.values().get(pk=engineer.user_id) == before
