"""An HTTP server on loopback that stands in for a provider, a webhook receiver or a chat service."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests.append(SimpleNamespace(path=self.path, headers=dict(self.headers), body=body))
        if self.server.status:  # otherwise the line just drops
            self.send_response(self.server.status)
            self.send_header("Location", "/moved")
            self.end_headers()
            self.wfile.write(json.dumps(self.server.answer).encode())

    def log_message(self, *args):
        pass


class Receiver(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests, self.status, self.answer = [], 200, {}
        self.host = f"127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()
