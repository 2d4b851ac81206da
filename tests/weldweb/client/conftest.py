import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from tests.support.films import noise_png, write_files
from tests.support.installation import Installation, Server
from weldweb.client import Client


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    """A real one, with its workers."""
    running = Server(Installation(tmp_path_factory.mktemp("server") / "home")).start()
    yield running.create_first_account()
    running.stop()


@pytest.fixture
def client(server):
    with Client(server.url, token=server.token) as client:
        yield client


@pytest.fixture
def project(client):
    return client.create_project(uuid.uuid4().hex)


@pytest.fixture
def film(project, tmp_path):
    """Unread, 200 × 100 px."""
    project.upload(write_files(tmp_path, {"a.png": noise_png(0)}) / "a.png", polarity="film")
    return project.film("a.png")


@pytest.fixture
def serve():
    """Starts a small server. `answer(request)` gives a response, or None to hang up."""
    started = []

    def serve(answer):
        class Handler(BaseHTTPRequestHandler):
            def respond(self):
                self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                if (response := answer(self)) is not None:
                    self.send_response(response.status_code)
                    for name in {"content-type", "location"} & set(response.headers):
                        self.send_header(name, response.headers[name])
                    self.end_headers()
                    self.wfile.write(response.content)

            do_GET = do_POST = do_PUT = do_DELETE = respond  # noqa: N815

            def log_message(self, *_):
                pass

        started.append(listener := ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=listener.serve_forever, args=[0.01]).start()
        return f"http://127.0.0.1:{listener.server_port}"

    yield serve
    for listener in started:
        listener.shutdown()
        listener.server_close()


@pytest.fixture
def bad_line(server, serve):
    """A client whose requests all reach the server, but some of whose answers are lost."""

    def bad_line(is_lost, **options):
        def relay(request):
            headers = {name: request.headers[name] for name in ("Authorization", "Content-Type")}
            response = httpx.request(
                request.command,
                server.url + request.path,
                content=request.body,
                headers={name: value for name, value in headers.items() if value},
                timeout=120,
            )
            return None if is_lost(request) else response

        return Client(serve(relay), token=server.token, **options)

    return bad_line
