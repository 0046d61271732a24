"""Runs a kubeconfig's exec plugin, with a time limit."""

import atexit
import contextlib
import os
import signal
import subprocess
import sys
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Self

import msgspec

from exporter import limits
from exporter.cluster.errors import Cause, ClusterError

_CLUSTER_INFO = (
    "server",
    "tls-server-name",
    "insecure-skip-tls-verify",
    "certificate-authority-data",
    "proxy-url",
)


class ExecCredentialStatus(msgspec.Struct, frozen=True, rename="camel"):
    token: str = ""
    client_certificate_data: str = ""
    client_key_data: str = ""
    expiration_timestamp: datetime | None = None


class _ExecCredential(msgspec.Struct):
    status: ExecCredentialStatus


@dataclass(frozen=True)
class Plugin:
    command: tuple[str, ...]
    environment: dict[str, str]

    @classmethod
    def from_stanza(cls, stanza: dict[str, Any], cluster: dict[str, Any], folder: Path) -> Self:
        spec: dict[str, Any] = {"interactive": False}
        if stanza.get("provideClusterInfo"):
            spec["cluster"] = {key: cluster[key] for key in _CLUSTER_INFO if key in cluster}
            for extension in cluster.get("extensions") or ():
                if extension["name"] == "client.authentication.k8s.io/exec":
                    spec["cluster"]["config"] = extension["extension"]
        request = {"apiVersion": stanza["apiVersion"], "kind": "ExecCredential", "spec": spec}
        environment = {each["name"]: str(each["value"]) for each in stanza.get("env") or ()}
        environment["KUBERNETES_EXEC_INFO"] = msgspec.json.encode(request).decode()
        # As in kubectl, a relative path starts at the kubeconfig and a bare name is on PATH.
        program = str(folder / stanza["command"]) if "/" in stanza["command"] else stanza["command"]
        return cls((program, *map(str, stanza.get("args") or ())), environment)

    def run(self) -> ExecCredentialStatus:
        """What it prints may be secret, so none of that reaches an error message."""
        try:
            credential = msgspec.json.decode(self._output(), type=_ExecCredential).status
        except OSError as error:
            raise self._error(f"could not be run: {error.strerror}") from None
        except subprocess.TimeoutExpired:
            limit = limits.EXEC_PLUGIN_SECONDS
            raise self._error(f"did not answer within the limit of {limit} s") from None
        except ValueError:
            raise self._error("did not print an ExecCredential") from None
        if not credential.token and not (
            credential.client_certificate_data and credential.client_key_data
        ):
            raise self._error("gave neither a token nor a certificate")
        return credential

    def _output(self) -> bytes:
        process = subprocess.Popen(
            self.command,
            env=os.environ | self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            # A person may need its login prompt. A log must not get it.
            stderr=None if sys.stderr.isatty() else subprocess.DEVNULL,
            start_new_session=True,
        )

        def kill_process_group() -> None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

        atexit.register(kill_process_group)
        with process:
            try:
                output = process.communicate(timeout=limits.EXEC_PLUGIN_SECONDS)[0]
            except BaseException:
                kill_process_group()
                raise
            finally:
                atexit.unregister(kill_process_group)
        if process.returncode:
            raise self._error(f"exited with {process.returncode}; run it by hand to see why")
        return output

    def _error(self, what: str) -> ClusterError:
        return ClusterError(Cause.CREDENTIALS, f"exec plugin {Path(self.command[0]).name} {what}")
