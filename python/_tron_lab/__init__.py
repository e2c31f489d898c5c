"""The compiled lab, and the `lab` command. It is apart from `tron_lab` so that the command loads no other package."""

import signal
import sys

from . import native


def main() -> int:
    # Python's own handler would only run once the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return native.main(sys.argv[0], sys.argv[1:])
