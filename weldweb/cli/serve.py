import gc
import logging
import signal
import tempfile
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver
from waitress.server import create_server

from pipeline.errors import InputError
from pipeline.films import MAX_FILE_BYTES
from weldweb.accounts.users import first_account_token
from weldweb.address import LOOPBACK_HOSTS
from weldweb.cli.workers import supervised_workers
from weldweb.jobs.models import Queue
from weldweb.jobs.sweeping import keep_sweeping
from weldweb.transfers.demo import ensure_demo_project

WEB_THREADS = 12


def run(demo: bool, host: str, port: int, with_workers: bool) -> None:
    # Large uploads are buffered there, and the system's temporary folder is often small.
    tempfile.tempdir = str(settings.SCRATCH_DIR)
    server = _listen(host, port)
    # Loads the views, and exempts all that is loaded: collecting it stops every request for 0.1 s.
    get_resolver().check()
    gc.freeze()
    logging.getLogger("weldweb").setLevel(settings.LOG_LEVEL)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with supervised_workers(Queue.values if with_workers else []):
        keep_sweeping()
        if demo:
            ensure_demo_project()
        shown_host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        shown_host = f"[{shown_host}]" if ":" in shown_host else shown_host
        address = f"http://{shown_host}:{port or server.effective_port}"
        if settings.ADDRESS:
            print(f"Listening on {address}", flush=True)
            address = settings.ADDRESS.origin
        print(f"weldweb is at {address} and keeps its data in {settings.HOME}", flush=True)
        if token := first_account_token():
            print(f"Create the first account: {address}/welcome#{token}", flush=True)
        server.run()


def proxy_options(host: str) -> dict[str, Any]:
    """Without these, waitress drops X-Forwarded-*, which anyone could have written."""
    proxy = settings.TRUSTED_PROXY
    if settings.BEHIND_HTTPS and not proxy:
        if host not in LOOPBACK_HOSTS:
            raise InputError(
                "Set WELDWEB_TRUSTED_PROXY to the proxy's IP address, "
                "or to * if nothing else can reach this port."
            )
        proxy = "*"
    headers = {"x-forwarded-for", "x-forwarded-proto"}
    return {"trusted_proxy": proxy, "trusted_proxy_headers": headers} if proxy else {}


def _listen(host: str, port: int) -> Any:
    try:
        return create_server(
            get_wsgi_application(),
            host=host,
            port=port,
            threads=WEB_THREADS,
            connection_limit=1000,
            asyncore_use_poll=True,
            max_request_body_size=MAX_FILE_BYTES + 2**20,
            ident="weldweb",
            **proxy_options(host),
        )
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or str(error).rstrip(".")
        raise InputError(f"Can't listen on {host}:{port}: {reason}.") from error
