"""The rule alone: nothing here opens a connection or asks a name server."""

import socket

import pytest
from django.core.exceptions import ValidationError

from core.outbound.guard import check_url, is_public, validate_url


@pytest.fixture(autouse=True)
def names(monkeypatch, settings):
    settings.ALLOWED_OUTBOUND_HOSTS = []
    known = {}

    def look_up(host, port, real=socket.getaddrinfo, **options):
        options["flags"] = socket.AI_NUMERICHOST
        return [entry for address in known.get(host, [host]) for entry in real(address, port, **options)]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return known


def refusal(url):
    with pytest.raises(ValidationError) as caught:
        check_url(url)
    return caught.value.code


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "100.64.0.1", "224.0.0.1"),
        *("169.254.169.254", "168.63.129.16", "192.0.0.192", "255.255.255.255"),
        *("::", "::1", "fe80::1%eth0", "fd00::1", "fec0::1", "ff0e::1"),
        *("::ffff:127.0.0.1", "::ffff:8.8.8.8", "::10.0.0.1", "64:ff9b::10.0.0.1", "2002:7f00:1::"),
    ],
)
def test_an_address_that_leads_inside_is_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["8.8.8.8", "2001:4860:4860::8888", "64:ff9b::8.8.8.8"])
def test_an_address_on_the_internet_is_public(address):
    assert is_public(address)


@pytest.mark.parametrize(
    "url",
    [
        *("", "git.example/a", "file:///etc/passwd", "/srv/repo", "ext::sh", "git@git.example:a/b.git"),
        *("http://git.example/", "ssh://git.example/", "https://git.example:99999/", "https://[::1/"),
        *("https://2130706433/", "https://0x7f.1/", "https://0177.0.0.1/", "https://127.1/"),
        *("https://a.example\\@b.example/", "https://git.example/a\nb", "https://%6cocalhost/"),
    ],
)
def test_an_oddly_spelled_url_is_refused(url):
    assert refusal(url) == "invalid"


def test_a_password_in_a_url_is_refused():
    assert refusal("https://user:secret@git.example/") == "userinfo"


def test_one_private_address_among_a_names_answers_refuses_it(names):
    names["git.example"] = ["8.8.8.8"]
    assert check_url("https://Git.Example/a") == ["8.8.8.8"]
    names["git.example"].append("10.0.0.1")
    assert refusal("https://git.example/a") == "private"


def test_an_allowed_host_may_be_private_and_use_plain_http(names, settings):
    names["git.example"] = ["10.0.0.1"]
    settings.ALLOWED_OUTBOUND_HOSTS = ["Git.Example"]
    assert check_url("http://git.example:3000/a") == ["10.0.0.1"]
    assert refusal("https://10.0.0.1/a") == "private"
    assert refusal("file://git.example/etc/passwd") == "invalid"


def test_a_host_allowed_with_a_port_is_allowed_only_there(settings):
    settings.ALLOWED_OUTBOUND_HOSTS = ["[::1]:8443"]
    assert check_url("https://[::1]:8443/") == ["::1"]
    assert refusal("https://[::1]/") == "private"


def test_a_form_accepts_a_name_that_does_not_resolve_yet_but_no_private_address():
    validate_url("https://git.example/a")
    assert refusal("https://git.example/a") == "unresolved"
    with pytest.raises(ValidationError, match="private address"):
        validate_url("https://127.0.0.1/a")
