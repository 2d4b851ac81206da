"""The weldweb site: accounts, jobs, experiments, the REST API and the commands."""

__version__ = "0.1.0"
