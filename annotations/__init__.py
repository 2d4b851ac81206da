"""Projects, films, labels and snapshots: models and services, with no HTTP and no Celery."""
