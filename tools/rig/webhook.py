"""A webhook that refuses the label `violates`, and a misnamed Config as Gatekeeper does."""

import base64
import json
import ssl
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import trustme

from exporter.demo.objects import Json


def ca_bundle(authority: trustme.CA) -> str:
    return base64.b64encode(authority.cert_pem.bytes()).decode()


class StandInWebhook(ThreadingHTTPServer):
    def __init__(self, *, is_expired: bool = False, is_hung: bool = False) -> None:
        super().__init__(("127.0.0.1", 0), _Review)
        authority = trustme.CA()
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        ends = datetime(2001, 1, 1, tzinfo=UTC) if is_expired else None
        authority.issue_cert("127.0.0.1", "*.hooks.svc", not_after=ends).configure_cert(context)
        self.socket = context.wrap_socket(self.socket, server_side=True)
        self.client_config = {
            "url": f"https://127.0.0.1:{self.server_port}/v1/admit",
            "caBundle": ca_bundle(authority),
        }
        # For each request that was refused, whether it was a dry run.
        self.dry_runs: list[bool] = []
        self.answering = threading.Event()
        if not is_hung:
            self.answering.set()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def respond(self, request: Json) -> Json:
        if "violates" in (request["object"] or {}).get("metadata", {}).get("labels", {}):
            return {"allowed": False}
        if request["kind"]["kind"] != "Config" or request["name"] == "config":
            return {"allowed": True}
        self.dry_runs.append(request["dryRun"])
        status = {"code": 422, "message": "config resource must have name 'config'"}
        return {"allowed": False, "status": status}

    def handle_error(self, *_: object) -> None:
        """Failed handshakes and abandoned calls are the point."""

    def __exit__(self, *_: object) -> None:
        self.answering.set()
        self.shutdown()
        self.server_close()


class _Review(BaseHTTPRequestHandler):
    server: StandInWebhook

    def do_POST(self) -> None:
        review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.answering.wait()
        request = review.pop("request")
        review["response"] = {"uid": request["uid"], **self.server.respond(request)}
        self.send_response_only(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(review).encode())
