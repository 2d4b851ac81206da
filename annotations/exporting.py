"""Exporting a project's read films."""

import json
from collections.abc import Callable, Iterator

from annotations.labels import labels_of, read_revisions
from annotations.models import Project
from annotations.pictures import film_pixels
from pipeline.formats.coco import coco_content
from pipeline.formats.exported import ExportedFilm, distinct_stems
from pipeline.pictures import encode_png


def export_coco(
    project: Project, progress: Callable[[float, str], None]
) -> Iterator[tuple[str, bytes]]:
    """The name and content of each file. Unread films are left out: they would pass for clean."""
    revisions = list(read_revisions(project))
    classes = list(project.classes.all())
    class_ids = [defect_class.pk for defect_class in classes]
    stems = distinct_stems(revision.film.name for revision in revisions)
    exported = []
    for done, (revision, stem) in enumerate(zip(revisions, stems, strict=True)):
        progress(done / len(revisions), f"Writing film {done + 1} of {len(revisions)}")
        film = revision.film
        exported.append(
            ExportedFilm(
                file_name=f"{stem}.png",
                width=film.width,
                height=film.height,
                labels=labels_of(revision, class_ids),
                weld=film.weld or None,
                split=film.split or None,
            )
        )
        yield exported[-1].file_name, encode_png(film_pixels(film))
    content = coco_content([defect_class.name for defect_class in classes], exported)
    yield "annotations.json", json.dumps(content).encode()
