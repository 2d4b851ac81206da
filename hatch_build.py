"""Builds the front end and the denoiser into the wheel, so that running weldweb needs no tools."""

import os
import platform
import shutil
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BuildHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if self._build_denoiser():
            system = sysconfig.get_platform().replace("-", "_").replace(".", "_")
            build_data.update(pure_python=False, tag=f"py3-none-{system}")
        # For an editable install, `make frontend` builds it.
        if version != "editable":
            self._build_front_end()

    def _build_denoiser(self) -> bool:
        """Without it, OpenCV gives the same pixels more slowly."""
        source = Path(self.root, "pipeline", "preprocess", "nlm_avx2.c")
        library = source.with_name("libnlm_avx2.so")
        library.unlink(missing_ok=True)
        compiler = shutil.which(os.environ.get("CC", "cc"))
        if compiler and platform.machine() == "x86_64":
            subprocess.run(
                [compiler, "-O3", "-shared", "-fPIC", "-o", library, source], check=False
            )
        if not library.exists():
            self.app.display_warning("The fast denoiser was not built, so OpenCV's will be used.")
        return library.exists()

    def _build_front_end(self) -> None:
        npm = shutil.which("npm")
        if npm is None:
            raise RuntimeError("Building weldweb needs Node 20.19 or later. A built wheel doesn't.")
        for arguments in (["ci", "--no-audit", "--no-fund"], ["run", "build"]):
            subprocess.run([npm, *arguments], cwd=Path(self.root, "frontend"), check=True)
