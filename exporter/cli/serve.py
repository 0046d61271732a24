"""The two commands that run until they are stopped."""

import logging
from pathlib import Path

import click

from exporter.cli import logs, runtime, values
from exporter.cli.flags import GroupedCommand, flag, shared_flags
from exporter.live import Config, Monitor, Timing
from exporter.model.version import __version__
from exporter.store.change_log import ChangeLog
from exporter.web import Access, Routes, Server

log = logging.getLogger(__name__)

_listen_address = flag(
    "--web.listen-address",
    type=values.ADDRESS,
    default="127.0.0.1:10074",
    help="Where to listen. With no host, as in :10074, on every address.",
)


@click.command(cls=GroupedCommand)
@shared_flags(default_log_level="info")
@_listen_address
@flag("--web.config.file", metavar="FILE", help="TLS and passwords, in exporter-toolkit format.")
@flag(
    "--web.public-page",
    is_flag=True,
    help="Serve the status page and its JSON to any peer and host name, with no password.",
)
@flag(
    "--discovery.interval",
    type=values.DURATION,
    default=Timing.discovery_interval,
    help="How often to look for kinds that came or went.",
)
@flag(
    "--watch.timeout",
    type=values.DURATION,
    default=Timing.watch_timeout,
    help="The longest a watch lasts, and so how long a dead link can go unseen.",
)
def serve(
    config: Config,
    web_listen_address: tuple[str, int],
    web_config_file: str | None,
    web_public_page: bool,
    discovery_interval: float,
    watch_timeout: float,
) -> None:
    """Watch a cluster; serve metrics and a status page.

    \b
    Examples:
      convergence-exporter serve
      convergence-exporter serve --system gatekeeper --web.listen-address :10074
      convergence-exporter serve --system seldon --namespace team-a --object-label team
    """
    runtime.exit_on_signals(code=0)
    store = config.make_store()
    access = Access(Path(web_config_file) if web_config_file else None, is_public=web_public_page)
    timing = Timing(discovery_interval, watch_timeout, request_timeout=config.request_timeout)
    monitor = Monitor(config.make_credentials(), store, timing)
    routes = Routes(store, monitor.health, dropped_log_lines=logs.stop_blocking())
    with _listen(web_listen_address, routes, access) as server:
        log.info("convergence-exporter %s is listening on %s", __version__, server.url)
        ChangeLog(store).start()
        monitor.start()
        server.serve_forever()


@click.command()
@_listen_address
def demo(web_listen_address: tuple[str, int]) -> None:
    """Play a made-up cluster; no real one is needed.

    \b
    Example:
      convergence-exporter demo --web.listen-address 127.0.0.1:8080
    """
    from exporter.demo import Demo  # late, so that `serve` starts without it

    runtime.exit_on_signals(code=0)
    logs.configure("warning", "text")
    story = Demo()
    routes = Routes(story.store, story.health, demo=True, dropped_log_lines=logs.stop_blocking())
    # Its objects are made up, so anyone may see them.
    with _listen(web_listen_address, routes, Access(None, is_public=True)) as server:
        ChangeLog(story.store).start()
        story.start()
        click.echo(f"The demo is at {server.url} and its metrics at {server.url}metrics")
        click.echo("Press Ctrl-C to stop it.")
        server.serve_forever()


def _listen(address: tuple[str, int], routes: Routes, access: Access) -> Server:
    host, port = address
    try:
        return Server(host, port, routes, access)
    except OSError as error:
        message = f"cannot listen on {host}:{port}: {error.strerror}; see --web.listen-address"
        raise click.ClickException(message) from None
