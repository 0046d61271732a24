"""The command line. Whatever goes wrong here is one line on standard error, and exit 2."""

import contextlib
import logging
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from exporter.check.errors import CheckError
from exporter.cli import runtime
from exporter.cli.check import check
from exporter.cli.dump import dump
from exporter.cli.report import report
from exporter.cli.rules import rules
from exporter.cli.serve import demo, serve
from exporter.cluster.auth.errors import CredentialsError
from exporter.cluster.errors import ClusterError
from exporter.dumps.errors import DumpError
from exporter.model.settings import SettingsError
from exporter.model.version import __version__
from exporter.report.errors import ReportError
from exporter.util.secrecy import without_url_secrets
from exporter.util.text import printable
from exporter.web import WebConfigError

_NO_ANSWER = 2
_INTERRUPTED = 130


@click.group(
    commands=[serve, check, dump, report, rules, demo],
    context_settings={"help_option_names": ["-h", "--help"]},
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
        CheckError,
        ReportError,
        WebConfigError,
    ) as error:
        _print_error(str(error))
    except OSError as error:
        _print_error(f"cannot write the answer: {error.strerror}")
    except Exception as error:  # Python's own exit code would be 1, which means "not converged".
        logging.getLogger(__name__).debug("the exporter failed", exc_info=True)
        _print_error(f"the exporter failed: {error!r}; --log.level=debug shows where")
    return _NO_ANSWER


def _print_error(message: str) -> None:
    with contextlib.suppress(OSError):
        click.echo(f"error: {printable(without_url_secrets(message))}", err=True)
