"""Importing a dataset into a project. Repeating an import finishes it and adds nothing twice."""

from annotations.importing.importer import Importer, known_films
from annotations.importing.results import FAULTS, Options, Outcome, PolarityChoice, Result

__all__ = ["FAULTS", "Importer", "Options", "Outcome", "PolarityChoice", "Result", "known_films"]
