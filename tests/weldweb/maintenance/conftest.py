import pytest
from django.core.management import call_command

from tests.support.films import noise_png
from tests.support.site import box, import_files, save


@pytest.fixture
def films(transactional_db, project):
    """Three, each with a label. Nothing is in a transaction, since backups begin their own."""
    import_files(project, {f"{n}.png": noise_png(n) for n in range(3)})
    for film in project.films.all():
        save(film, [box(film)])
    return list(project.films.all())


@pytest.fixture
def start_afresh(settings, tmp_path):
    def start_afresh():
        call_command("flush", interactive=False, verbosity=0)
        settings.MEDIA_ROOT = tmp_path / "afresh"

    return start_afresh
