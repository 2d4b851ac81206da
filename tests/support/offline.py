"""Keeps Python processes off the network, and records any attempt."""

import os

# Binding is left out: urllib3 does it to test for IPv6.
SOCKET_GUARD = """
import pathlib, sys
record = pathlib.Path(__file__).with_name("contacts.txt")
record.touch()
def refuse(event, arguments):
    if event.startswith(("socket.connect", "socket.send", "socket.getaddr", "socket.gethostby")):
        record.write_text(f"{event} {arguments}")
        raise OSError("no network")
sys.addaudithook(refuse)
"""


def guarded_path(folder, more_code=""):
    """A PYTHONPATH that starts with the folder, and under which every process runs the guard."""
    (folder / "sitecustomize.py").write_text(SOCKET_GUARD + more_code)
    return os.pathsep.join(filter(None, [str(folder), os.getenv("PYTHONPATH")]))


def contacts(folder):
    return (folder / "contacts.txt").read_text()
