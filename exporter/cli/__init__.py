"""The command line. Whatever goes wrong here is one line on standard error, and exit 2."""

import contextlib
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from exporter.cli import runtime
from exporter.cli.check import check
from exporter.cli.dump import dump
from exporter.cli.serve import demo, serve
from exporter.cluster.auth.errors import CredentialsError
from exporter.cluster.errors import ClusterError
from exporter.dumps import DumpError
from exporter.model.system import SettingsError
from exporter.model.version import __version__
from exporter.util.text import printable
from exporter.util.threads import ThreadLimitError
from exporter.web import WebConfigError

_NO_ANSWER = 2
_INTERRUPTED = 130


@click.group(
    commands=[serve, check, dump, demo], context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(__version__, prog_name="convergence-exporter", message="%(prog)s %(version)s")
def command() -> None:
    """Tell whether what was declared to Kubernetes operators is really in effect.

    \b
    Examples:
      convergence-exporter demo     see it work, with no cluster
      convergence-exporter check    judge the current cluster once
      convergence-exporter dump     save all that check reads, for check -f
      convergence-exporter serve    watch it; serve /metrics and a status page
    """


def main() -> NoReturn:
    runtime.tune()
    runtime.exit_on_signals()
    if not runtime.fill_closed_streams() and {*sys.argv[1:2]} & {"check", "dump"}:
        _print_error("cannot write the answer: standard output is closed")
        runtime.exit_now(_NO_ANSWER)
    runtime.exit_now(run(sys.argv[1:]))


def kubectl_plugin() -> NoReturn:
    """`kubectl convergence` takes the same commands, and with none it is `check`."""
    if not {*sys.argv[1:2]} & {*command.commands, "--version"}:
        sys.argv.insert(1, "check")
    main()


def run(arguments: Sequence[str]) -> int:
    """Run one command, and give its exit code."""
    try:
        return int(command.main(arguments, "convergence-exporter", standalone_mode=False) or 0)
    except SystemExit as request:
        return int(request.code or 0)
    except click.Abort:
        return _INTERRUPTED
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
    except click.ClickException as error:
        _print_error(error.format_message())
    except (
        ClusterError,
        CredentialsError,
        DumpError,
        SettingsError,
        ThreadLimitError,
        WebConfigError,
    ) as error:
        _print_error(str(error))
    except OSError as error:
        _print_error(f"cannot write the answer: {error.strerror}")
    return _NO_ANSWER


def _print_error(message: str) -> None:
    with contextlib.suppress(OSError):
        click.echo(f"error: {printable(message)}", err=True)
