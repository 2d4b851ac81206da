import json
import os
import shutil
import subprocess
import tempfile
from functools import cache

from tests.support.installation import REPOSITORY
from tests.support.services import program


def compose_config(**environment):
    """In a folder of its own, away from any .env of the developer's."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(REPOSITORY / "docker-compose.yml", folder)
        return subprocess.run(
            [program("docker-compose"), "--profile", "gpu", "config", "--format", "json"],
            cwd=folder,
            env={"PATH": os.environ["PATH"], **environment},
            capture_output=True,
            text=True,
        )


@cache
def compose_services():
    result = compose_config(POSTGRES_PASSWORD="a p@ss/word")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)["services"]
