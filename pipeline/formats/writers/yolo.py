"""YOLO datasets, as Ultralytics reads them."""

from collections.abc import Iterator, Sequence

import yaml

from pipeline.formats.exported import ExportedClass, ExportedFilm
from pipeline.formats.writers.lists import class_details_file, film_list_content
from pipeline.formats.yolo_manifest import LEFT_OUT


def _folder(film: ExportedFilm) -> str:
    return LEFT_OUT if film.details.get("not_for_training") else film.details.get("split", "train")


def yolo_picture_path(film: ExportedFilm) -> str:
    return f"images/{_folder(film)}/{film.file_name}"


def yolo_files(
    classes: Sequence[ExportedClass], films: Sequence[ExportedFilm]
) -> Iterator[tuple[str, bytes]]:
    for film in films:
        lines = []
        for box, index in film.labels:
            fractions = box.scaled(1 / film.width, 1 / film.height)
            values = (*fractions.centre, fractions.width, fractions.height)
            lines.append(f"{index} {' '.join(f'{value:.10f}' for value in values)}\n")
        yield f"labels/{_folder(film)}/{film.stem}.txt", "".join(lines).encode()
    present = {_folder(film) for film in films}
    places = {split: f"images/{split}" for split in ("train", "val", "test") if split in present}
    # Ultralytics insists on both.
    stand_in = next(iter(places.values()), "images/train")
    lacking = [split for split in ("train", "val") if split not in places]
    notes = [
        f"# There are no {split} films, so scores made with this flatter.\n" for split in lacking
    ]
    names = {index: each.name for index, each in enumerate(classes)}
    left_out = {LEFT_OUT: f"images/{LEFT_OUT}"} if LEFT_OUT in present else {}
    manifest = dict.fromkeys(lacking, stand_in) | places | left_out | {"names": names}
    text = yaml.safe_dump(manifest, allow_unicode=True, sort_keys=False)
    yield "data.yaml", "".join([*notes, text]).encode()
    yield class_details_file(classes)
    yield "welds.csv", film_list_content(films)
