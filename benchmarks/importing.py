"""How soon a large film can be viewed after upload, and how import time grows with the count.

python -m benchmarks.importing
"""

import io
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
import tifffile

from benchmarks.server import BenchServer, running_server
from pipeline.films import TILE_PX, Pixels
from pipeline.pictures import encode_png
from pipeline.simulate import simulate_film

LARGE_SIZE_PX = (8600, 7000)
COUNTS = (300, 3000)


def large_film(seed: int) -> Pixels:
    """Enlarged from a simulated film, with new grain so that it compresses like a real one."""
    pixels = cv2.resize(simulate_film(seed, width=1720, height=1400).pixels * 15, LARGE_SIZE_PX)
    return pixels + np.random.default_rng(seed).integers(0, 300, pixels.shape, np.uint16)


def as_tiff(pixels: Pixels, compression: str | None) -> bytes:
    stream = io.BytesIO()
    tifffile.imwrite(stream, pixels, compression=compression)
    return stream.getvalue()


def time_large_film(server: BenchServer, name: str, content: bytes) -> None:
    project = server.new_project(name)
    started = time.perf_counter()
    batch = server.upload(project, {name: content})
    uploaded = time.perf_counter()
    server.run_import(batch)
    (film,) = server.call("GET", f"projects/{project}/films")["results"]
    # The level that fills a window of about 1,100 px.
    level = film["levels"] - 2
    for column in range(-(-film["width"] // (TILE_PX << level))):
        for row in range(-(-film["height"] // (TILE_PX << level))):
            server.fetch(f"films/{film['id']}/tiles/film/{level}/{column}/{row}")
    viewable = time.perf_counter()
    print(
        f"| {name} | {len(content) / 1e6:.0f} MB | {uploaded - started:.1f} s "
        f"| {viewable - uploaded:.1f} s | {server.peak_memory_bytes() / 1e6:.0f} MB |"
    )


def time_many_films(server: BenchServer, count: int) -> None:
    # Tiny films, so that a cost which grows with the count isn't hidden by decoding.
    base = simulate_film(0, width=96, height=64, flaw_count=1).pixels
    files = {"classes.txt": b"pore"}
    for number in range(count):
        pixels = base.copy()
        pixels[0, 0] = number
        files |= {f"{number}.png": encode_png(pixels), f"{number}.txt": b"0 .5 .5 .1 .1"}
    started = time.perf_counter()
    batch = server.upload(server.new_project(f"{count} films"), files)
    uploaded = time.perf_counter()
    counts = server.run_import(batch)["counts"]
    assert counts["stored"] == counts["labelled"] == count, counts
    ended = time.perf_counter()
    print(
        f"| {count:,} | {uploaded - started:.0f} s | {ended - uploaded:.0f} s "
        f"| {1000 * (ended - started) / count:.0f} ms |"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, running_server(Path(folder)) as server:
        server.run_import(server.upload(server.new_project("warm-up"), {"empty.txt": b""}))
        print("| File | Size | Upload | Then viewable in | Largest process so far |")
        print("|---|---|---|---|---|")
        time_large_film(server, "plain.tif", as_tiff(large_film(1), None))
        time_large_film(server, "lzw.tif", as_tiff(large_film(2), "lzw"))
        time_large_film(server, "film.png", encode_png(large_film(3)))
        print("\n| Labelled films | Upload | Import | Both, for each film |\n|---|---|---|---|")
        for count in COUNTS:
            time_many_films(server, count)


if __name__ == "__main__":
    main()
