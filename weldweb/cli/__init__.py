"""The `weldweb` command. Django starts only for commands that need an installation."""

from weldweb.cli.app import main

__all__ = ["main"]
