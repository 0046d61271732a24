"""The command in this process, which is many times quicker than starting another."""

import logging
import os
import signal
from subprocess import CompletedProcess
from unittest import mock

from click.testing import CliRunner

from exporter import cli
from tools.rig.process import clean_environment


def invoke(*arguments, input=None, env=None):
    logger = logging.getLogger("exporter")
    with (
        mock.patch.dict(os.environ, clean_environment() | (env or {}), clear=True),
        # Commands set these for the whole process, which here is the test runner.
        mock.patch.multiple(logger, handlers=[], propagate=True, level=logger.level),
        mock.patch.object(signal, "signal"),
        CliRunner().isolation(input) as (stdout, stderr, _),
    ):
        code = cli.run(list(map(str, arguments)))
        return CompletedProcess(
            arguments, code, stdout.getvalue().decode(), stderr.getvalue().decode()
        )
