import pytest

ASKING = {"Access-Control-Request-Method": "GET", "Access-Control-Request-Headers": "x-api-key"}


@pytest.mark.parametrize(
    ("origin", "path", "allowed"),
    [
        ("https://app.example.com", "/api/v1/jobs/", True),
        ("https://other.example.com", "/api/v1/jobs/", False),
        ("https://app.example.com", "/admin/", False),
    ],
)
def test_only_a_listed_frontend_may_call_and_only_the_api(db, client, settings, origin, path, allowed):
    settings.CORS_ALLOWED_ORIGINS = ["https://app.example.com"]
    reply = client.options(path, headers=ASKING | {"Origin": origin})
    assert reply.headers.get("Access-Control-Allow-Origin") == (origin if allowed else None)
    assert ("x-api-key" in reply.headers.get("Access-Control-Allow-Headers", "")) == allowed
