"""Example films. They are picked by their labels alone, so that no recipe is favoured."""

import base64
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from annotations.models import SnapshotFilm
from pipeline.boxes import Box
from pipeline.preprocess import RECIPES, RecipeError
from weldweb.experiments.analysis import Seen, analysis_of
from weldweb.experiments.leaderboard import Row
from weldweb.experiments.preprocessing import cached_picture

FILMS = 3
VIEW_PX = (1200, 400)


def examples(rows: Sequence[Row], hidden_film_ids: Collection[int]) -> Iterator[dict[str, Any]]:
    analyses = [
        analysis_of(row.evaluations(row.headline)[0])
        for row in rows
        if row.evaluations(row.headline)
    ]
    films = (
        [seen for seen in analyses[0].films if seen.entry.film_id not in hidden_film_ids]
        if analyses
        else []
    )
    by_weld: dict[str, Seen] = {}
    for seen in sorted(films, key=lambda seen: -len(seen.strict.film.labels)):
        by_weld.setdefault(seen.entry.group, seen)
    for seen in list(by_weld.values())[:FILMS]:
        view = _busiest_part(seen)
        panes = []
        for row, analysis in zip(rows, analyses, strict=True):
            own = next(each for each in analysis.films if each.entry.pk == seen.entry.pk)
            found = [
                d.box for d in own.lenient.film.detections if d.score >= analysis.usual_threshold
            ]
            picture, shown = _picture(seen.entry, row)
            panes.append(
                {
                    "name": row.name,
                    "shown": shown,
                    "threshold": analysis.usual_threshold,
                    "jpeg": _jpeg(picture, view),
                    "detections": [box for box in found if box.clipped(view)],
                }
            )
        labels = [label.box for label in seen.strict.film.labels if label.box.clipped(view)]
        yield {"entry": seen.entry, "view": view, "labels": labels, "panes": panes}


def _busiest_part(seen: Seen) -> Box:
    film, boxes = seen.entry.film, [label.box for label in seen.strict.film.labels]
    width, height = min(film.width, VIEW_PX[0]), min(film.height, VIEW_PX[1])
    views = [
        Box(
            int(min(max(x - width / 2, 0), film.width - width)),
            int(min(max(y - height / 2, 0), film.height - height)),
            width,
            height,
        )
        for x, y in [box.centre for box in boxes[:200]] or [(film.width / 2, film.height / 2)]
    ]
    return max(views, key=lambda view: sum(bool(box.clipped(view)) for box in boxes))


def _picture(entry: SnapshotFilm, row: Row) -> tuple[NDArray[np.uint8], str]:
    """With words for what it shows, unless that is the recipe's whole picture."""
    recipe = RECIPES["raw"] if row.is_outside else row.runs[0].frozen_recipe
    try:
        picture = cached_picture(entry.film, recipe, entry)
    except RecipeError:
        film = cached_picture(entry.film, RECIPES["raw"], entry)
        return film, "on the film, as the recipe can't be applied"
    channel = recipe.traits.shown_channel
    if channel is None:
        return picture, ""
    stages = recipe.checked_method().stages
    titles = [each.title for each in stages if each.channel == channel and not each.method]
    return picture[..., [channel - 1] * 3], titles[0].lower() if titles else f"channel {channel}"


def _jpeg(picture: NDArray[np.uint8], view: Box) -> str:
    part = picture[int(view.y) : int(view.bottom), int(view.x) : int(view.right)]
    _, jpeg = cv2.imencode(
        ".jpg", cv2.cvtColor(part, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, 88]
    )
    return base64.b64encode(jpeg.tobytes()).decode()
