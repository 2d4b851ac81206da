"""A report as a PDF. It says only what its record does, and reads nothing else but pixels."""

from collections.abc import Callable
from typing import Any

import imagecodecs
import numpy as np
from django.template.loader import render_to_string

from annotations.models import Film
from pipeline.boxes import Box
from weldweb.inspection.marking import PAGE_WIDTH_PX, Picture, close_up, marked_strips
from weldweb.inspection.records import Area, FilmRecord, ReportRecord
from weldweb.inspection.typesetting import NEW_PAGE, typeset

PICTURE_WIDTH_PT = 510


def report_pdf(
    report: ReportRecord, progress: Callable[[float, str], None] = lambda *_: None
) -> bytes:
    pictures: dict[str, bytes] = {}
    parts = []
    for done, weld in enumerate(report.welds):
        progress(done / len(report.welds), f"Drawing weld {done + 1} of {len(report.welds)}")
        films = [_film_context(each, pictures) for each in weld.films]
        parts.append(render_to_string("verdict.html", {"record": weld, "films": films}))
    html, css = NEW_PAGE.join(parts), render_to_string("verdict.css")
    footer = f"Issued {report.issued_at:%Y-%m-%d %H:%M:%S} UTC"
    return typeset(html, css, pictures, title=f"Report {report.number}", footer=footer)


def film_as_signed(record: FilmRecord) -> Film:
    """To draw from, and never to save."""
    film = Film.objects.get(pk=record.id)
    film.polarity = record.polarity
    film.window_low, film.window_high = record.window_low, record.window_high
    return film


def _box(area: Area) -> Box:
    return Box(area.x, area.y, area.width, area.height)


def _film_context(record: FilmRecord, pictures: dict[str, bytes]) -> dict[str, Any]:
    def keep(picture: Picture) -> str:
        name = f"{len(pictures)}.jpg"
        pictures[name] = bytes(imagecodecs.jpeg8_encode(np.ascontiguousarray(picture), level=90))
        return name

    film, points_per_px = film_as_signed(record), PICTURE_WIDTH_PT / PAGE_WIDTH_PX
    boxes, ignored = list(map(_box, record.indications)), list(map(_box, record.ignored))
    return vars(record) | {
        "strips": [
            (keep(strip), *(round(side * points_per_px) for side in strip.shape[1::-1]))
            for strip in marked_strips(film, boxes, ignored)
        ],
        "rows": [
            vars(each) | {"close_up": keep(close_up(film, _box(each)))}
            for each in record.indications
        ],
    }
