"""The `pairrank` command. Results go to standard output, and all else to standard error."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

from pairrank.cli.options import parser
from pairrank.errors import PairrankError


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status: 0, or 2 after a refusal."""
    args, rest = parser().parse_known_args(argv)
    # argparse takes all the files at the first of them, and so misses any that follow an option.
    if (
        args.command == "predict"
        and args.fixtures is None
        and len(rest) == 1
        and rest[0][:2] != "--"
    ):
        args.fixtures = rest.pop()
    if rest:
        parser().error(f"unrecognized arguments: {' '.join(rest)}")
    if argv is None:
        # The process is ours and short. Searching pandas for cycles would add a fifth to its time.
        gc.disable()
        atexit.register(gc.freeze)
    from pairrank.cli import commands  # Only now, so that --help need not wait for pandas.

    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        sys.stdout.writelines(getattr(commands, args.command)(args))
        sys.stdout.flush()
    except BrokenPipeError:
        # A reader such as `head` has seen enough. Python would complain as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (PairrankError, OSError) as error:
        commands.tell(f"pairrank: {error}")
        return 2
    except MemoryError:
        commands.tell("pairrank: out of memory; add up the rows into counts first")
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
