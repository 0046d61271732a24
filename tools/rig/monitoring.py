"""Real Prometheus and Alertmanager, and a receiver for their notifications."""

import json
import signal
import threading
from collections.abc import Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from exporter.demo.objects import Json
from tools.rig.process import Process, direct_session, free_port
from tools.setup.programs import program


class _Configured(Process):
    def __init__(self, name: str, folder: Path, config: Json, *flags: str) -> None:
        self.address = f"127.0.0.1:{free_port()}"
        self._config, self._file = config, folder / f"{name}.json"
        self._file.write_text(json.dumps(config))
        command = [
            program(name),
            f"--config.file={self._file}",
            f"--web.listen-address={self.address}",
        ]
        super().__init__([*command, *flags], folder / f"{name}.log")
        self._session = direct_session()
        self.wait_until(lambda: self._session.get(f"http://{self.address}/-/ready", timeout=5).ok)

    def reconfigure(self, **changes: Any) -> None:
        self._file.write_text(json.dumps(self._config | changes))
        self.popen.send_signal(signal.SIGHUP)

    def api(self, path: str, **query: Any) -> Any:
        reply = self._session.get(f"http://{self.address}/api/{path}", params=query, timeout=30)
        if not reply.ok:
            raise ValueError(f"{query}: {reply.text}")
        return reply.json()


class Prometheus(_Configured):
    def __init__(self, folder: Path, jobs: Sequence[Json], **config: Any) -> None:
        every = {"scrape_interval": "1s", "evaluation_interval": "1s"}
        config |= {"global": every, "scrape_configs": list(jobs)}
        super().__init__("prometheus", folder, config, f"--storage.tsdb.path={folder / 'tsdb'}")

    def query(self, expression: str) -> list[Json]:
        return list(self.api("v1/query", query=expression)["data"]["result"])


def job(*addresses: str, name: str = "convergence-exporter", **details: Any) -> Json:
    targets = {"targets": list(addresses), "labels": details.pop("labels", {})}
    return {"job_name": name, "honor_labels": True, "static_configs": [targets], **details}


class Alertmanager(_Configured):
    def __init__(self, folder: Path, config: Json) -> None:
        alone = "--cluster.listen-address="
        super().__init__(
            "prometheus-alertmanager", folder, config, alone, f"--storage.path={folder}"
        )


class Receiver(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Notified)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.notifications: list[Json] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _Notified(BaseHTTPRequestHandler):
    server: Receiver

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.notifications.append(json.loads(body))
        self.send_response_only(200)
        self.end_headers()
