"""An OpenID Connect provider on loopback, which signs in whoever its `claims` describe."""

import base64
import hashlib
import json
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt


class Provider(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.claims = {}
        self.audience = "duecourse"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, url = self.server, urlsplit(self.path)
        if url.path == "/authorize":
            asked = provider.asked = dict(parse_qsl(url.query))
            answer = urlencode({"code": "the-code", "state": asked["state"]})
            self.reply({}, 302, Location=f"{asked['redirect_uri']}?{answer}")
        elif url.path == "/userinfo" and self.headers["Authorization"] == "Bearer the-token":
            self.reply({"sub": "1", **provider.claims})
        else:
            self.reply(
                {
                    "issuer": provider.url,
                    "authorization_endpoint": f"{provider.url}/authorize",
                    "token_endpoint": f"{provider.url}/token",
                    "userinfo_endpoint": f"{provider.url}/userinfo",
                    "jwks_uri": f"{provider.url}/keys",
                }
            )

    def do_POST(self):
        provider = self.server
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
        offered = (form["code"], form["client_secret"], proof.decode().rstrip("="))
        if offered != ("the-code", "client-secret", provider.asked["code_challenge"]):
            return self.reply({"error": "invalid_grant"}, 400)
        claims = {"iss": provider.url, "aud": provider.audience, "sub": "1", "exp": int(time.time()) + 60}
        return self.reply({"access_token": "the-token", "id_token": jwt.encode(claims, "k" * 32)})

    def reply(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *args):
        pass
