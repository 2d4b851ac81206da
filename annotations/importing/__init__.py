"""Importing a dataset into a project. Repeating an import finishes it and adds nothing twice."""

from annotations.importing.importer import import_dataset
from annotations.importing.results import Outcome, PolarityChoice, Result

__all__ = ["Outcome", "PolarityChoice", "Result", "import_dataset"]
