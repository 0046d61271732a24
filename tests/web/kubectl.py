"""Runs a suggested command with the real kubectl."""

import subprocess

from tools.rig.process import clean_environment
from tools.setup.programs import program


def kubectl(cluster, folder, words):
    """As the administrator, unless the words name a kubeconfig."""
    config = cluster.server.kubeconfig(folder / "admin", "admin")
    command = [program("kubectl"), f"--cache-dir={folder}", *words[1:]]
    environment = clean_environment() | {"KUBECONFIG": str(config)}
    return subprocess.run(command, capture_output=True, text=True, env=environment)
