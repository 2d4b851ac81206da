from weldweb.transfers.demo import make_demo_films
from weldweb.transfers.exports import run_export
from weldweb.transfers.imports import run_import
from weldweb.transfers.polarity import run_flip
from weldweb.transfers.undo import run_undo

__all__ = ["make_demo_films", "run_export", "run_flip", "run_import", "run_undo"]
