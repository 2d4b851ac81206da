"""Small simulated films and datasets, as files."""

import functools
import io
import zipfile
from pathlib import PurePosixPath

import numpy as np
import openpyxl
from PIL import Image

from pipeline.formats import SourceFile
from pipeline.pictures import encode_png
from pipeline.simulate import simulate_film

CLASSES = ["black defect", "white defect"]
PORE_COLUMNS = [60, 150, 240, 330]


@functools.cache
def small_film(seed, width=384, height=192):
    return simulate_film(seed, width=width, height=height, flaw_count=4)


def film_png(seed, width=384, height=192):
    return encode_png(small_film(seed, width, height).pixels)


def noise_png(seed, width=200, height=100):
    return encode_png(np.random.default_rng(seed).integers(90, 160, (height, width), np.uint8))


def with_exif(jpeg, tags):
    exif = Image.Exif()
    exif.update(tags)
    block = exif.tobytes()
    return jpeg[:2] + b"\xff\xe1" + (len(block) + 2).to_bytes(2) + block + jpeg[2:]


def pores_png(seed, count=4):
    """Pores so plain that any detector finds them, on 384 × 192 px."""
    random = np.random.default_rng(seed)
    rows, columns = np.mgrid[:192, :384]
    pixels = random.normal(100, 2, rows.shape) + 60 * np.exp(-(((rows - 96) / 60) ** 2))
    for x in PORE_COLUMNS[:count]:
        pixels -= random.uniform(25, 50) * (np.hypot(columns - x, rows - 96) < 5)
    return encode_png(pixels.astype(np.uint8))


def pores_dataset():
    lines = "".join(f"0 {(x + 0.5) / 384} {96.5 / 192} {9 / 384} {9 / 192}\n" for x in PORE_COLUMNS)
    files = {"classes.txt": "\n".join(CLASSES), "welds.csv": "file,weld\n"}
    for seed in range(3):
        files |= {f"images/{seed}.png": pores_png(seed), f"labels/{seed}.txt": lines}
        files["welds.csv"] += f"{seed}.png,W{seed}\n"
    return files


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


def three_welds():
    """The least that can be split. Its weld list keeps films that look alike from being joined."""
    listed = "".join(f"film-{seed}.png,W{seed}\n" for seed in range(3))
    return yolo_dataset(3) | {"welds.csv": f"file,weld\n{listed}"}
