"""A study as one self-contained page, or as a table."""

from weldweb.experiments.report.page import report_html
from weldweb.experiments.report.table import report_csv

__all__ = ["report_csv", "report_html"]
