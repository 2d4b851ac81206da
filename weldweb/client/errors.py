from typing import Any


class WeldwebError(Exception):
    """The base of the client's errors. Its message is a sentence that names the cause."""


class UnreachableError(WeldwebError):
    """The server gave no answer, or none that is weldweb's."""


class JobError(WeldwebError):
    """Work on the server failed or was cancelled."""


class ApiError(WeldwebError):
    """The server refused a request. The message is its own sentence."""

    def __init__(self, message: str, status: int = 0, body: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.body = body or {}
        """The whole answer. For invalid input, `fields` in it has the messages for each field."""


class NotFoundError(ApiError):
    """It does not exist, or you are not a member of its project."""


class ConflictError(ApiError):
    """Someone else changed the same thing meanwhile, and nothing was overwritten."""
