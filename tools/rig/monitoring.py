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
        reply = self._session.get(f"http://{self.address}/api/{path}", params=query, timeout=150)
        if not reply.ok:
            raise ValueError(f"{query}: {reply.text}")
        return reply.json()


class Prometheus(_Configured):
    def __init__(
        self, folder: Path, jobs: Sequence[Json], every: str = "1s", *flags: str, **config: Any
    ) -> None:
        intervals = {"scrape_interval": every, "evaluation_interval": every}
        config |= {"global": intervals, "scrape_configs": list(jobs)}
        storage = f"--storage.tsdb.path={folder / 'tsdb'}"
        super().__init__("prometheus", folder, config, storage, *flags)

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
        self.wfile.write(b"ok")  # as Slack does


class VictoriaMetrics(Process):
    """Scrapes one exporter each second."""

    def __init__(self, folder: Path, exporter_address: str) -> None:
        self.address = f"127.0.0.1:{free_port()}"
        config = {"global": {"scrape_interval": "1s"}, "scrape_configs": [job(exporter_address)]}
        (folder / "scrape.json").write_text(json.dumps(config))
        command = [
            program("victoria-metrics"),
            f"-httpListenAddr={self.address}",
            f"-storageDataPath={folder / 'victoria-metrics'}",
            f"-promscrape.config={folder / 'scrape.json'}",
            "-search.latencyOffset=1s",
            "-search.disableCache",
        ]
        super().__init__(command, folder / "victoria-metrics.log")
        with direct_session() as session:
            self.wait_until(lambda: session.get(f"http://{self.address}/health", timeout=5).ok)


class Vmalert(Process):
    def __init__(self, folder: Path, rules: str, storage: VictoriaMetrics) -> None:
        self.address = f"127.0.0.1:{free_port()}"
        self.receiver = Receiver()
        command = [
            program("vmalert"),
            f"-httpListenAddr={self.address}",
            f"-rule={rules}",
            f"-datasource.url=http://{storage.address}",
            f"-remoteWrite.url=http://{storage.address}",
            f"-notifier.url={self.receiver.url}",
            *("-evaluationInterval=1s", "-remoteWrite.flushInterval=200ms"),
            "-datasource.queryStep=1m",
        ]
        super().__init__(command, folder / "vmalert.log")

    def stop(self) -> None:
        super().stop()
        self.receiver.__exit__()
