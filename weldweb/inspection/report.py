"""A verdict as a PDF."""

from collections.abc import Sequence
from typing import Any

import imagecodecs
import numpy as np
from django.template.loader import render_to_string

from annotations.labels.saving import box_of
from annotations.models import Film
from pipeline.boxes import Box
from weldweb.inspection.marking import PAGE_WIDTH_PX, Picture, close_up, marked_strips
from weldweb.inspection.models import Verdict
from weldweb.inspection.typesetting import typeset

PICTURE_WIDTH_PT = 510


def report_pdf(verdict: Verdict, films: Sequence[Film], earlier: Verdict | None) -> bytes:
    pictures: dict[str, bytes] = {}
    records = zip(films, verdict.record["films"], strict=True)
    context = {
        "verdict": verdict,
        "earlier": earlier,
        "films": [_film_context(film, record, pictures) for film, record in records],
    }
    html, css = render_to_string("verdict.html", context), render_to_string("verdict.css")
    footer = f"Signed {verdict.signed_at:%Y-%m-%d %H:%M:%S} UTC"
    return typeset(html, css, pictures, title=f"Weld {verdict.weld}", footer=footer)


def _film_context(film: Film, record: dict[str, Any], pictures: dict[str, bytes]) -> dict[str, Any]:
    def keep(picture: Picture) -> str:
        name = f"{len(pictures)}.jpg"
        pictures[name] = bytes(imagecodecs.jpeg8_encode(np.ascontiguousarray(picture), level=90))
        return name

    def lengths(*pixels: float) -> list[str]:
        return [f"{px * film.mm_per_px:.2f}" if film.mm_per_px else f"{px:.0f}" for px in pixels]

    boxes = [box_of(each) for each in record["indications"]]
    rows = [
        each
        | {"close_up": keep(close_up(film, box))}
        | {"position": lengths(*box.centre), "size": lengths(box.width, box.height)}
        for each, box in zip(record["indications"], boxes, strict=True)
    ]
    points_per_px = PICTURE_WIDTH_PT / PAGE_WIDTH_PX
    return record | {
        "unit": "mm" if film.mm_per_px else "px",
        "at_detector": film.scale_at_detector,
        "strips": [
            (
                keep(strip),
                round(strip.shape[1] * points_per_px),
                round(strip.shape[0] * points_per_px),
            )
            for strip in marked_strips(film, boxes, [Box(*each) for each in record["ignored"]])
        ],
        "rows": rows,
    }
