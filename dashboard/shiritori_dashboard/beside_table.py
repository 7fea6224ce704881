"""The dashboard as `shiritori run` starts it: it ends with the table, however that ends."""

import os
import signal
import sys
import threading


def _end_with_the_table() -> None:
    """The table holds the other end of standard input, and never writes to it."""
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    threading.Thread(target=_end_with_the_table, daemon=True).start()

    from shiritori_dashboard.cli import main

    main(["serve"], prog_name="shiritori-dashboard")
