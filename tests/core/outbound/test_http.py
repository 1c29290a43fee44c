"""Every URL here leads to this module's own server, which has an allowed name and a forbidden one."""

import socket
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
import requests
from django.core.exceptions import ValidationError

from core.outbound import http
from core.outbound.http import guarded, session


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append((self.path, self.headers.get("Authorization")))
        self.send_response(302 if self.path == "/away" else 200)
        self.send_header("Location", f"https://{self.server.forbidden}/inside")
        self.end_headers()

    do_POST = do_GET


@pytest.fixture
def server(settings):
    settings.ALLOWED_OUTBOUND_HOSTS = ["127.0.0.1"]
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen = []
        server.allowed = f"127.0.0.1:{server.server_port}"
        server.forbidden = f"localhost:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_private_host_is_refused_before_anything_is_sent(server):
    with pytest.raises(ValidationError, match="private address"):
        session().get(f"https://{server.forbidden}/")
    with pytest.raises(ValidationError, match="https://"):
        session().get(f"http://{server.forbidden}/")
    assert server.seen == []


def test_a_redirect_to_a_private_host_is_refused(server):
    with pytest.raises(ValidationError, match="private address"):
        session().get(f"http://{server.allowed}/away")
    assert server.seen == [("/away", None)]


def test_the_connection_goes_to_the_address_that_was_vetted(server, settings, monkeypatch):
    settings.ALLOWED_OUTBOUND_HOSTS = ["hooks.example"]
    asked = []

    def look_up(host, *args, real=socket.getaddrinfo, **options):
        asked.append(host)
        return real("127.0.0.1", *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    assert session().get(f"http://hooks.example:{server.server_port}/").ok
    assert asked == ["hooks.example", "127.0.0.1"]


def test_the_environments_proxy_and_netrc_are_not_used(server, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("default login ops password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("http_proxy", f"http://{server.allowed}")
    monkeypatch.setenv("no_proxy", "other.example")
    session().get(f"http://{server.allowed}/direct")
    assert server.seen == [("/direct", None)]


def test_a_silent_server_is_given_up_on(settings, monkeypatch):
    settings.ALLOWED_OUTBOUND_HOSTS = ["127.0.0.1"]
    monkeypatch.setattr(http, "TIMEOUT", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(requests.Timeout):
        session().get(f"http://127.0.0.1:{silent.getsockname()[1]}/")


def test_the_guard_leaves_other_threads_and_later_requests_alone(server, settings):
    settings.ALLOWED_OUTBOUND_HOSTS = []
    url = f"http://{server.allowed}/"
    with guarded(), ThreadPoolExecutor() as pool:
        assert pool.submit(requests.get, url).result().ok
        with pytest.raises(ValidationError):
            requests.get(url)
    assert requests.get(url).ok


def test_apprise_is_held_to_the_same_rule(server):
    apprise = pytest.importorskip("apprise")
    with guarded():
        assert not apprise.Apprise(f"json://{server.forbidden}/inside").notify("text")
        assert apprise.Apprise(f"json://{server.allowed}/hook").notify("text")
    assert server.seen == [("/hook", None)]
