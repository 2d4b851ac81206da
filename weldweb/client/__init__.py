"""Drives a weldweb server from Python, over its REST API. It loads neither Django nor PyTorch.

from weldweb.client import Client

project = Client("http://127.0.0.1:8000", token="ww_...").project("Hull 7")
project.upload("films/")
rows = project.start_study("quick", recipes=["raw", "typical"]).wait().leaderboard()
"""

from weldweb.client.errors import (
    ApiError,
    ConflictError,
    JobError,
    NotFoundError,
    UnreachableError,
    WeldwebError,
)
from weldweb.client.films import Film
from weldweb.client.labels import Box, Labels, Proposal
from weldweb.client.leaderboard import Row
from weldweb.client.library import LibraryModel
from weldweb.client.projects import Project
from weldweb.client.server import Client
from weldweb.client.studies import Snapshot, Study
from weldweb.client.uploads import UploadError, UploadItem, UploadReport

__all__ = [
    "ApiError",
    "Box",
    "Client",
    "ConflictError",
    "Film",
    "JobError",
    "Labels",
    "LibraryModel",
    "NotFoundError",
    "Project",
    "Proposal",
    "Row",
    "Snapshot",
    "Study",
    "UnreachableError",
    "UploadError",
    "UploadItem",
    "UploadReport",
    "WeldwebError",
]
