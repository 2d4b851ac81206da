"""The child's line to its parent. Importing this takes over the process's stdin and stdout."""

import os
import pickle
import threading


def _exit_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)


def send(message: object) -> None:
    """A string is a line for the log."""
    pickle.dump(message, _messages)
    _messages.flush()


threading.Thread(target=_exit_with_parent, daemon=True).start()
# Libraries print, even while they load. That goes to stderr, and so to the log.
_messages = os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)
