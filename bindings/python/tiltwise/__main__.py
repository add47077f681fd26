"""The `tiltwise` command, which `python -m tiltwise` runs too."""

import signal
import sys

from . import _native


def main() -> None:
    # Python's handler would only take a note, which nothing reads until the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.run_command(["tiltwise", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
