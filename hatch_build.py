"""Builds the front end into the wheel, so that running weldweb needs no Node."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class FrontEndHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return  # `make frontend` builds it in place.
        npm = shutil.which("npm")
        if npm is None:
            raise RuntimeError("Building weldweb needs Node 20.19 or later. A built wheel doesn't.")
        for arguments in (["ci", "--no-audit", "--no-fund"], ["run", "build"]):
            subprocess.run([npm, *arguments], cwd=Path(self.root, "frontend"), check=True)
