"""A real kube-apiserver on a real etcd, with a token file and RBAC."""

import json
import secrets
from pathlib import Path
from typing import Any, Self

import trustme

from tools.rig.process import Process, direct_session, free_port
from tools.setup.programs import program


class ApiServer:
    def __init__(self, folder: Path, *flags: str) -> None:
        self._flags = flags
        self.folder = folder
        self.port = free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        self.tokens = {name: secrets.token_hex(16) for name in ("admin", "reader")}
        self.authority = trustme.CA()
        self.ca_file = folder / "ca.crt"
        self.etcd_data = folder / "etcd"
        self.etcd_url, self._peer_url = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
        self._running: list[Process] = []

        serving = self.authority.issue_cert("127.0.0.1", "kubernetes.test")
        self.authority.cert_pem.write_to_path(str(self.ca_file))
        serving.cert_chain_pems[0].write_to_path(str(folder / "server.crt"))
        serving.private_key_pem.write_to_path(str(folder / "server.key"))
        (folder / "tokens.csv").write_text(
            f"{self.tokens['admin']},admin,1,system:masters\n{self.tokens['reader']},reader,2\n"
        )

    def start(self) -> None:
        etcd = [
            program("etcd"),
            f"--data-dir={self.etcd_data}",
            f"--listen-client-urls={self.etcd_url}",
            f"--advertise-client-urls={self.etcd_url}",
            f"--listen-peer-urls={self._peer_url}",
            f"--initial-advertise-peer-urls={self._peer_url}",
            f"--initial-cluster=default={self._peer_url}",
            f"--quota-backend-bytes={8 << 30}",
        ]
        key = self.folder / "server.key"
        api = [
            program("kube-apiserver"),
            f"--etcd-servers={self.etcd_url}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            f"--secure-port={self.port}",
            f"--tls-cert-file={self.folder / 'server.crt'}",
            f"--tls-private-key-file={key}",
            f"--client-ca-file={self.ca_file}",
            f"--token-auth-file={self.folder / 'tokens.csv'}",
            "--authorization-mode=RBAC",
            "--service-account-issuer=https://kubernetes.test",
            f"--service-account-key-file={key}",
            f"--service-account-signing-key-file={key}",
            "--service-cluster-ip-range=10.96.0.0/24",
            "--disable-admission-plugins=ServiceAccount",  # no controller makes the default one
            *self._flags,
        ]
        self._running = [Process(etcd, self.folder / "etcd.log")]
        self._running.append(Process(api, self.folder / "apiserver.log"))
        admin = {"Authorization": f"Bearer {self.tokens['admin']}"}
        with direct_session() as session:
            session.verify = str(self.ca_file)
            try:
                self._running[1].wait_until(
                    lambda: session.get(f"{self.url}/readyz", headers=admin, timeout=5).ok
                )
            except BaseException:
                self.stop()
                raise

    def stop(self) -> None:
        while self._running:
            self._running.pop().stop()

    def kubeconfig(self, path: Path, user: dict[str, Any] | str = "reader", **cluster: Any) -> Path:
        """`user` is a kubeconfig's user entry, or one of the names in `tokens`."""
        cluster = {"server": self.url, "certificate-authority": str(self.ca_file), **cluster}
        cluster = {key: value for key, value in cluster.items() if value is not None}
        entry = {"token": self.tokens[user]} if isinstance(user, str) else user
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "rig",
            "contexts": [{"name": "rig", "context": {"cluster": "rig", "user": "rig"}}],
            "clusters": [{"name": "rig", "cluster": cluster}],
            "users": [{"name": "rig", "user": entry}],
        }
        path.write_text(json.dumps(config))
        return path

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
