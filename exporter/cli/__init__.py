"""The command line. Whatever goes wrong here is one line on standard error, and exit 2."""

import os
import sys
from typing import NoReturn

import click

from exporter import __version__
from exporter.cli import runtime
from exporter.cli.check import check
from exporter.cli.serve import demo, serve
from exporter.cluster.errors import ClusterError
from exporter.dumps import DumpError
from exporter.text import printable
from exporter.web import WebConfigError

NO_ANSWER = 2
_INTERRUPTED = 130


@click.group(
    commands=[serve, check, demo], context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(__version__, prog_name="convergence-exporter", message="%(prog)s %(version)s")
def command() -> None:
    """Tell whether what was declared to Kubernetes operators is really in effect.

    \b
    Examples:
      convergence-exporter demo     see it work, with no cluster
      convergence-exporter check    judge the current cluster once
      convergence-exporter serve    watch it; serve /metrics and a status page
    """


def main() -> NoReturn:
    runtime.tune()
    try:
        sys.exit(command.main(prog_name="convergence-exporter", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
    except click.ClickException as error:
        _complain(error.format_message())
    except (ClusterError, DumpError, WebConfigError) as error:
        _complain(str(error))
    except click.Abort:
        sys.exit(_INTERRUPTED)
    except OSError as error:
        _complain(f"cannot write the answer: {error.strerror}")
        os._exit(NO_ANSWER)  # a normal exit would try to flush again, and print a traceback
    sys.exit(NO_ANSWER)


def _complain(message: str) -> None:
    click.echo(f"error: {printable(message)}", err=True)
