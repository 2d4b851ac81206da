"""Tells the faults of the machine and its services from those of the program."""

import errno
from enum import Enum

from botocore.exceptions import ClientError, ConnectionError, HTTPClientError
from django.db import InterfaceError, OperationalError

# Lost connection, deadlock, too many connections, and shutting down or starting up.
PASSING_SQL_STATES = ("08", "40", "53", "57")


class Fault(Enum):
    DISK_FULL = "The disk is full. Make room and try again."
    OUT_OF_MEMORY = "The computer ran out of memory."
    DATABASE_AWAY = "The database is out of reach or busy."
    BUCKET_AWAY = "The S3 bucket is out of reach."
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
        case ConnectionError() | HTTPClientError():
            return Fault.BUCKET_AWAY
        case ClientError():
            is_busy = error.response["ResponseMetadata"]["HTTPStatusCode"] >= 500
            return Fault.BUCKET_AWAY if is_busy else Fault.BUCKET_REFUSES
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
