"""Tells the faults of the machine and its services from those of the program."""

import errno
from enum import Enum

from botocore.exceptions import (
    ClientError,
    ConnectionError,
    FlexibleChecksumError,
    HTTPClientError,
    IncompleteReadError,
)
from django.db import InterfaceError, OperationalError
from s3transfer.exceptions import RetriesExceededError

# Lost connection, deadlock, too many connections, and shutting down or starting up.
PASSING_SQL_STATES = ("08", "40", "53", "57")
# A download that is cut short ends in one of the last three.
BROKEN_TRANSFERS = (
    *(ConnectionError, HTTPClientError),
    *(IncompleteReadError, FlexibleChecksumError, RetriesExceededError),
)
PASSING_HTTP_STATUSES = (408, 429, *range(500, 600))
# These come with status 400 or 409. The answer to HEAD has no body, so its code is just "400".
PASSING_S3_CODES = ("RequestTimeout", "IncompleteBody", "BadDigest", "OperationAborted", "400")


class Fault(Enum):
    DISK_FULL = "The disk is full. Make room and try again."
    OUT_OF_MEMORY = "The computer ran out of memory."
    DATABASE_AWAY = "The database is out of reach or busy."
    BUCKET_AWAY = "The S3 bucket is out of reach or busy."
    BUCKET_REFUSES = "The S3 server refused. Check the bucket's name and the keys."

    @property
    def passes(self) -> bool:
        """Whether it tends to go with nobody's help."""
        return self in (Fault.DATABASE_AWAY, Fault.BUCKET_AWAY)


def fault_behind(error: BaseException) -> Fault | None:
    match error:
        case MemoryError():
            return Fault.OUT_OF_MEMORY
        case OSError(errno=errno.ENOSPC | errno.EDQUOT):
            return Fault.DISK_FULL
        case _ if isinstance(error, BROKEN_TRANSFERS):
            return Fault.BUCKET_AWAY
        case ClientError():
            status = error.response["ResponseMetadata"]["HTTPStatusCode"]
            code = error.response["Error"].get("Code")
            passes = status in PASSING_HTTP_STATUSES or code in PASSING_S3_CODES
            return Fault.BUCKET_AWAY if passes else Fault.BUCKET_REFUSES
        case OperationalError() | InterfaceError():
            return _database_fault(error.__cause__)
    return None


def _database_fault(cause: BaseException | None) -> Fault | None:
    if name := getattr(cause, "sqlite_errorname", None):
        if name in ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE"):
            return Fault.DISK_FULL
        return Fault.DATABASE_AWAY if name.startswith("SQLITE_BUSY") else None
    state = getattr(cause, "sqlstate", None)
    if state == "53100":
        return Fault.DISK_FULL
    return Fault.DATABASE_AWAY if state is None or state.startswith(PASSING_SQL_STATES) else None
