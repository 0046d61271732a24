"""The program's entry point. Imports make no garbage, so they run with the collector off."""

import gc
from typing import NoReturn


def main() -> NoReturn:
    gc.disable()
    from exporter import cli

    cli.main()


if __name__ == "__main__":
    main()
