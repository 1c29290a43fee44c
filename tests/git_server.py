"""A real git server behind loopback HTTPS, with a stand-in for GitHub Enterprise's pull request API.

Import the `git_server` fixture into a conftest.py. The server holds one repository, at `git_server.url`.
"""

import json
import os
import re
import shutil
import ssl
import subprocess
from base64 import b64encode
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address
from threading import Thread
from urllib.parse import parse_qs

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

USERNAME, TOKEN = "scanner", "s3cret-token"
BASIC = "Basic " + b64encode(f"{USERNAME}:{TOKEN}".encode()).decode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path, _, query = self.path.partition("?")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.command, self.path))
        if path.startswith("/moved/"):
            self.reply(301, {"Location": self.path.removeprefix("/moved")})
        elif path.startswith("/api/"):
            status, answer = self.pulls(path, parse_qs(query), json.loads(body or "{}"))
            self.reply(status, {"Content-Type": "application/json"}, json.dumps(answer).encode())
        elif (self.server.private or "receive-pack" in self.path) and self.headers["Authorization"] != BASIC:
            self.reply(401, {"WWW-Authenticate": 'Basic realm="git"'})
        else:
            self.backend(path, query, body)

    do_POST = do_PATCH = do_GET

    def backend(self, path, query, body):
        env = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.server.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REMOTE_USER": USERNAME,
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
        }
        output = subprocess.run(["git", "http-backend"], input=body, env=env, capture_output=True).stdout
        head, _, content = output.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        self.reply(int(headers.pop("Status", "200")[:3]), headers, content)

    def pulls(self, path, query, fields):
        server = self.server
        route = re.fullmatch(r"/api/v3/repos/acme/router/pulls(?:/(\d+))?", path)
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {"message": "Bad credentials"}
        if server.api_fault or not route:
            return server.api_fault or (404, {"message": "Not Found"})
        waiting = [pull for pull in server.pulls if pull["state"] == "open"]
        if self.command == "GET":
            return 200, [pull for pull in waiting if [f"acme:{pull['head']}"] == query["head"]]
        if self.command == "PATCH":
            server.pulls[int(route[1]) - 1].update(fields)
            return 200, server.pulls[int(route[1]) - 1]
        taken = any(pull["head"] == fields["head"] for pull in waiting)
        if taken or not {fields["head"], fields["base"]} <= set(server.branches()):
            return 422, {"message": "Validation Failed"}
        number = len(server.pulls) + 1
        address = f"{server.origin}/acme/router/pull/{number}"
        server.pulls.append({**fields, "number": number, "state": "open", "html_url": address})
        return 201, server.pulls[-1]

    def reply(self, status, headers, content=b""):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(content)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *args):
        pass


class GitServer(ThreadingHTTPServer):
    private = False  # whether reading needs the token; pushing always does
    api_fault = None  # a status and a body for the API to answer with

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder, self.requests, self.pulls = folder, [], []
        self.origin = f"https://127.0.0.1:{self.server_port}"
        self.url = f"{self.origin}/acme/router.git"
        self.work = folder / "acme/router.git"
        self.work.mkdir(parents=True)
        self.git("init", "--initial-branch=main")
        # So that a push to the base branch would succeed, and be noticed.
        self.git("config", "receive.denyCurrentBranch", "ignore")
        self.certificate = write_certificate(folder / "certificate.pem")
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.certificate)
        self.socket = context.wrap_socket(self.socket, server_side=True)

    def git(self, *arguments):
        env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        command = ["git", "-c", "user.name=Engineer", "-c", "user.email=engineer@example.com", *arguments]
        return subprocess.run(command, cwd=self.work, env=env, capture_output=True, check=True).stdout

    def commit(self, files):
        """Write files (a path and its text or bytes) on the current branch. Returns the commit."""
        for name, content in files.items():
            (self.work / name).parent.mkdir(parents=True, exist_ok=True)
            (self.work / name).write_bytes(content.encode() if isinstance(content, str) else content)
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message=Change files")
        return self.git("rev-parse", "HEAD").decode().strip()

    def branches(self):
        listing = self.git("branch", "--format=%(refname:short) %(objectname)").decode()
        return dict(line.split() for line in listing.splitlines())


def write_certificate(path):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=git.example")
    hosts = [x509.IPAddress(ip_address("127.0.0.1")), x509.DNSName("git.example")]
    period = datetime(2000, 1, 1, tzinfo=UTC), datetime(2100, 1, 1, tzinfo=UTC)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, *period)
        .add_extension(x509.SubjectAlternativeName(hosts), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.public_bytes(pem) + private)
    return path


@pytest.fixture
def git_server(tmp_path, settings, monkeypatch):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    settings.ALLOWED_OUTBOUND_HOSTS = ["127.0.0.1"]
    with GitServer(tmp_path / "git-server") as server:
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(server.certificate))
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()
