"""Small simulated films and datasets, as files."""

import functools
import io
import zipfile
from pathlib import PurePosixPath

import numpy as np
import openpyxl

from pipeline.formats import SourceFile
from pipeline.pictures import encode_png
from pipeline.simulate import simulate_film

CLASSES = ["black defect", "white defect"]


@functools.cache
def small_film(seed, width=384, height=192):
    return simulate_film(seed, width=width, height=height, flaw_count=4)


def film_png(seed, width=384, height=192):
    return encode_png(small_film(seed, width, height).pixels)


def noise_png(seed, width=200, height=100):
    return encode_png(np.random.default_rng(seed).integers(90, 160, (height, width), np.uint8))


def yolo_lines(film):
    height, width = film.pixels.shape
    return "".join(
        f"{int(flaw.polarity == 'white')} {flaw.box.centre[0] / width} "
        f"{flaw.box.centre[1] / height} {flaw.box.width / width} {flaw.box.height / height}\n"
        for flaw in film.flaws
    )


def source(name, content):
    data = content.encode() if isinstance(content, str) else content
    return SourceFile(PurePosixPath(name), len(data), lambda: io.BytesIO(data))


def sources(files):
    return [source(name, content) for name, content in files.items()]


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def workbook(rows):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(stream)
    return stream.getvalue()


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def yolo_dataset(count=5, classes=CLASSES):
    """The files of a labelled dataset with no split."""
    files = {"classes.txt": "\n".join(classes)}
    for seed in range(count):
        files[f"images/film-{seed}.png"] = film_png(seed)
        files[f"labels/film-{seed}.txt"] = yolo_lines(small_film(seed))
    return files
