from django.test import Client
from rest_framework.test import APIClient

from core.models import ApiKey
from core.tenancy.identity import in_tenant


def api_as(member):
    with in_tenant(member.tenant_id):
        return APIClient(headers={"X-Api-Key": ApiKey(membership=member).issue()})


def browser_as(member):
    client = Client()
    client.force_login(member.user)
    return client


def errors(response):
    """An error reply as {field: code}."""
    return {error["attr"]: error["code"] for error in response.json()["errors"]}
