"""Installs the lowest versions that pyproject.toml allows into the folder named, for PYTHONPATH."""

import subprocess
import sys
from pathlib import Path

# Several gigabytes, so those in the environment are used.
LEFT_OUT = "torch\ntorchvision\nultralytics-opencv-headless\n"


def install_lowest(folder):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "left-out.txt").write_text(LEFT_OUT)
    command = [sys.executable, "-m", "uv", "pip", "install", "--python", sys.executable]
    command += ["--target", folder, "--resolution", "lowest-direct"]
    command += ["--excludes", folder / "left-out.txt"]
    command += ["--requirements", Path(__file__).parents[2] / "pyproject.toml"]
    return subprocess.run(command, capture_output=True, text=True)


if __name__ == "__main__":
    result = install_lowest(Path(sys.argv[1]))
    print(result.stderr)
    sys.exit(result.returncode)
