"""Runs a kubeconfig's exec plugin, with a time limit unless a person is there to answer it."""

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

from exporter.cluster.auth.errors import CredentialsError
from exporter.model import limits

RENEW_EARLY_SECONDS = 10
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
    # Whether it gets the terminal as its standard input.
    interactive: bool = False

    @classmethod
    def from_stanza(cls, stanza: dict[str, Any], cluster: dict[str, Any], folder: Path) -> Self:
        mode = stanza.get("interactiveMode") or "IfAvailable"
        interactive = mode != "Never" and sys.stdin.isatty()
        if mode == "Always" and not interactive:
            raise ValueError("its exec plugin has interactiveMode Always, and there is no terminal")
        spec: dict[str, Any] = {"interactive": interactive}
        if stanza.get("provideClusterInfo"):
            spec["cluster"] = {key: cluster[key] for key in _CLUSTER_INFO if key in cluster}
            if "certificate-authority" in cluster and "certificate-authority-data" not in cluster:
                # As bytes, which are encoded in base64.
                authority = Path(cluster["certificate-authority"]).read_bytes()
                spec["cluster"]["certificate-authority-data"] = authority
            for extension in cluster.get("extensions") or ():
                if extension["name"] == "client.authentication.k8s.io/exec":
                    spec["cluster"]["config"] = extension["extension"]
        request = {"apiVersion": stanza["apiVersion"], "kind": "ExecCredential", "spec": spec}
        environment = {each["name"]: str(each["value"]) for each in stanza.get("env") or ()}
        environment["KUBERNETES_EXEC_INFO"] = msgspec.json.encode(request).decode()
        # As in kubectl, a relative path starts at the kubeconfig and a bare name is on PATH.
        program = str(folder / stanza["command"]) if "/" in stanza["command"] else stanza["command"]
        return cls((program, *map(str, stanza.get("args") or ())), environment, interactive)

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
        # A plugin that takes no input may still wait for a person, who logs in with a browser.
        is_attended = self.interactive or sys.stderr.isatty()
        process = subprocess.Popen(
            self.command,
            env=os.environ | self.environment,
            stdin=None if self.interactive else subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            # A person may need its login prompt. A log must not get it.
            stderr=None if sys.stderr.isatty() else subprocess.DEVNULL,
            # In a session of its own it could not read the terminal.
            start_new_session=not self.interactive,
        )

        def kill() -> None:
            with contextlib.suppress(ProcessLookupError):
                (os.kill if self.interactive else os.killpg)(process.pid, signal.SIGKILL)

        atexit.register(kill)
        with process:
            try:
                limit = None if is_attended else limits.EXEC_PLUGIN_SECONDS
                output = process.communicate(timeout=limit)[0]
            except BaseException:
                kill()
                raise
            finally:
                atexit.unregister(kill)
        if process.returncode:
            raise self._error(f"exited with {process.returncode}; run it by hand to see why")
        return output

    def _error(self, what: str) -> CredentialsError:
        return CredentialsError(f"exec plugin {Path(self.command[0]).name} {what}")
