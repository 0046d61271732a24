"""The program's entry point. Imports make no garbage, so they run with the collector off."""

import gc
import sys
from typing import NoReturn


def main() -> NoReturn:
    gc.disable()
    try:
        from exporter import cli
    except Exception as error:  # Python's own exit code would be 1, which means "not converged".
        sys.stderr.write(f"error: the exporter cannot start: {error!r}\n")
        sys.exit(2)
    cli.main()


def kubectl_plugin() -> NoReturn:
    """`kubectl convergence` takes the same commands, and with none it is `check`."""
    if not {*sys.argv[1:2]} & {"serve", "check", "dump", "demo", "report", "rules", "--version"}:
        sys.argv.insert(1, "check")
    main()


if __name__ == "__main__":
    main()
