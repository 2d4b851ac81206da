from concurrent.futures import ThreadPoolExecutor

from annotations.models import Project
from annotations.storage import bulk
from tests.support.races import on_own_connection


def test_a_loop_over_batches_can_write_while_others_do(transactional_db, monkeypatch):
    monkeypatch.setattr(bulk, "ROWS_A_BATCH", 2)
    Project.objects.bulk_create(Project(name=name) for name in "bdace")
    names = []
    with ThreadPoolExecutor(1) as other:
        for project in bulk.in_batches(Project.objects.order_by("name")):
            other.submit(
                on_own_connection, lambda: Project.objects.update(description="x")
            ).result()
            project.save()
            names.append(project.name)
    assert names == list("abcde")
