import compileall
import tempfile
from pathlib import Path

import click

from tools.bench.parts import PARTS
from tools.bench.population import Population
from tools.rig.apiserver import ApiServer
from tools.rig.cluster import Cluster
from tools.setup import ROOT


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice([*PARTS, "all"]))
@click.option("--objects", default=10_000, type=click.IntRange(100), help="N, a multiple of 20.")
@click.option(
    "--peer",
    type=click.Path(exists=True, resolve_path=True, path_type=Path),
    help="A kube-state-metrics binary, or another checkout, to measure beside the exporter.",
)
def main(parts: tuple[str, ...], objects: int, peer: Path | None) -> None:
    """Measure the exporter on a real API server. With no PARTS, runs `mix`."""
    for checkout in filter(Path.is_dir, (ROOT, peer or ROOT)):
        compileall.compile_dir(checkout / "exporter", quiet=1)  # as installing it would have
    for name in PARTS if "all" in parts else parts or ["mix"]:
        print(f"\n## {name}\n", flush=True)
        with tempfile.TemporaryDirectory() as folder, ApiServer(Path(folder)) as server:
            kubeconfig = server.kubeconfig(Path(folder, "kubeconfig"))
            PARTS[name](Population(Cluster(server)), kubeconfig, objects // 20 * 20, peer)


main()
