"""The `woodcore` command. Each command imports what it needs, so that --help is instant."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from woodcore.cli.parser import build_parser
from woodcore.errors import WoodcoreError, describe


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack a name's letters
    gc.set_threshold(100_000)  # or collections keep interrupting the large imports
    module, function = arguments.handler.split(":")
    try:
        getattr(import_module(f"woodcore.cli.{module}"), function)(arguments)
        return 0
    except BrokenPipeError:  # the reader has had enough, as in `woodcore list | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (WoodcoreError, OSError) as error:
        print(f"woodcore: {describe(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("woodcore: stopped.", file=sys.stderr)
        return 130


def program() -> None:
    """`main` in a process of its own, which is spared the second of taking torch apart."""
    statuses: list[int] = []

    @atexit.register  # before any library's clean-up, so that it runs after them
    def leave() -> None:
        for status in statuses:
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(status)

    statuses.append(main())
    raise SystemExit(statuses[0])
