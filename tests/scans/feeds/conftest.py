import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.advisories import catalogue
from tests.scans.feeds.files import zipped


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        reply = self.server.files.get(self.path, 404)
        status, body = (reply, b"") if isinstance(reply, int) else (200, reply)
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if self.path in self.server.cut else body)

    def log_message(self, *args):
        pass


class Publisher(HTTPServer):
    """Serves bytes, or a status, at each path."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files = {"/kev.json": json.dumps(catalogue("CVE-2026-0001")).encode()}
        self.asked, self.cut, self.records = [], set(), {}

    def publish(self, record, at):
        self.records[record["id"]] = (at, record)
        lines = sorted((f"{at.isoformat()},{id}\n" for id, (at, _) in self.records.items()), reverse=True)
        self.files[f"/PyPI/{record['id']}.json"] = json.dumps(record).encode()
        self.files["/PyPI/modified_id.csv"] = "".join(lines).encode()
        self.files["/PyPI/all.zip"] = zipped(*(record for _, record in self.records.values()))


@pytest.fixture
def publisher(db, settings):
    with Publisher() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings.OSV_URL = f"http://127.0.0.1:{server.server_port}/"
        settings.KEV_URL = f"{settings.OSV_URL}kev.json"
        settings.FEED_SYNC = True
        yield server
        server.shutdown()
