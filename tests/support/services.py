"""Real PostgreSQL, Redis and S3 servers on loopback, each with a folder and ports of its own."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import boto3
import botocore.config
import botocore.exceptions
import psycopg
import pytest
import redis

from tests.support.installation import wait_until

LOOPBACK = "127.0.0.1"


def program(name):
    # Debian keeps PostgreSQL's programs off the PATH.
    folders = [os.environ["PATH"], *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    return shutil.which(name, path=os.pathsep.join(folders)) or pytest.skip(
        f"{name} is not installed. See CONTRIBUTING.md.", allow_module_level=True
    )


def free_ports(count):
    with ExitStack() as stack:
        listeners = [stack.enter_context(socket.create_server((LOOPBACK, 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in listeners]


class Service:
    """Use it in a `with`. After `stop` or `kill`, `start` brings it back with the same data."""

    options = {}
    stop_signal = signal.SIGKILL

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="weldweb-service-"))
        self.prepare()
        return self.start()

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        log = self.folder / "log"
        with log.open("a") as stream:
            self.process = subprocess.Popen(
                self.command, cwd=self.folder, stdout=stream, stderr=stream, **self.options
            )

        def is_ready():
            assert self.process.poll() is None, log.read_text()
            try:
                self.probe()
            except self.not_ready:
                return False
            return True

        wait_until(is_ready)
        return self

    def stop(self):
        """Abruptly, with no chance to tidy up."""
        self.process.send_signal(self.stop_signal)
        self.process.wait()


class Postgresql(Service):
    # It refuses to run as root.
    options = {"user": "nobody"} if os.geteuid() == 0 else {}
    # Like a crash, but its children go too.
    stop_signal = signal.SIGQUIT
    not_ready = psycopg.OperationalError

    def prepare(self):
        if self.options:
            shutil.chown(self.folder, **self.options)
        initdb = [program("initdb"), "--no-sync", "-A", "trust", "-U", "weldweb", "-E", "UTF8"]
        initdb += ["--no-locale", "data"]
        subprocess.run(initdb, cwd=self.folder, check=True, capture_output=True, **self.options)
        (self.port,) = free_ports(1)
        self.command = [program("postgres"), "-D", "data", "-h", LOOPBACK, "-k", ""]
        self.command += ["-p", str(self.port)]

    def url(self, database="postgres"):
        return f"postgresql://weldweb@{LOOPBACK}:{self.port}/{database}"

    def probe(self):
        psycopg.connect(self.url()).close()

    def new_database(self):
        """The environment of an installation that uses it."""
        name = f"weldweb_{secrets.token_hex(4)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return {"DATABASE_URL": self.url(name)}


class Redis(Service):
    not_ready = redis.ConnectionError

    def prepare(self):
        (port,) = free_ports(1)
        self.client = redis.Redis(LOOPBACK, port, retry=None)
        self.environment = {"CELERY_BROKER_URL": f"redis://{LOOPBACK}:{port}/0"}
        self.command = [program("redis-server"), "--bind", LOOPBACK, "--port", str(port)]
        self.command += ["--save", ""]

    def probe(self):
        self.client.ping()


class S3(Service):
    """SeaweedFS."""

    not_ready = (botocore.exceptions.BotoCoreError, botocore.exceptions.ClientError)

    def prepare(self):
        names = [
            f"{part}.port{kind}"
            for part in ("master", "volume", "filer", "s3")
            for kind in ("", ".grpc")
        ]
        ports = dict(zip(names, free_ports(len(names)), strict=True))
        keys = {"AWS_ACCESS_KEY_ID": "weldweb", "AWS_SECRET_ACCESS_KEY": secrets.token_hex(16)}
        self.options = {"env": os.environ | keys}
        self.environment = keys | {"AWS_ENDPOINT_URL": f"http://{LOOPBACK}:{ports['s3.port']}"}
        self.client = boto3.client(
            "s3",
            **{name.lower(): value for name, value in keys.items()},
            endpoint_url=self.environment["AWS_ENDPOINT_URL"],
            config=botocore.config.Config(retries={"total_max_attempts": 1}),
        )
        self.command = [
            *(program("weed"), "server", "-s3", f"-ip={LOOPBACK}", "-dir=."),
            *(f"-{name}={port}" for name, port in ports.items()),
            *(f"-{part}.localSocket={self.folder / part}.sock" for part in ("filer", "s3")),
            *("-s3.port.iceberg=0", "-master.telemetry=false", "-master.raftHashicorp"),
            *("-master.volumeSizeLimitMB=256", "-volume.max=500", "-volume.minFreeSpace=0"),
        ]

    def probe(self):
        self.client.list_buckets()

    def new_bucket(self):
        """The environment of an installation that uses it."""
        name = f"weldweb-{secrets.token_hex(4)}"
        self.client.create_bucket(Bucket=name)
        return self.environment | {"WELDWEB_S3_BUCKET": name}
