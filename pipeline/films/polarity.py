"""Which way round a film's grey levels run."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pipeline.films.bead import Band, angle_between, brightest_band, sketch_of, views_of
from pipeline.films.borders import without_borders
from pipeline.films.film import DecodedFilm, Pixels, Polarity
from pipeline.films.letters import Lettering, lettering_of
from pipeline.films.levels import invert

_LEAD = 1.3
_LEAD_OVER_RIVAL = 1.6
_SURE_CONTRAST = 0.15
_MAX_REBOUND = 0.6
_MIN_WIDTH_SHARE = 0.06
_BOLDER = 1.3
_BOLD_STROKE_PX = 4.5


class FoundPolarity(NamedTuple):
    polarity: Polarity
    source: str
    """One of "tags", "picture", "batch" and "default"."""
    sure: bool


def in_film_polarity(decoded: DecodedFilm, polarity: Polarity) -> Pixels:
    """The pixels with less metal darker, given the polarity in which `decoded` shows them."""
    return decoded.pixels if polarity == "film" else invert(decoded.pixels, decoded.bit_depth)


IN_DOUBT = FoundPolarity("film", "default", sure=False)
"""A film in doubt stays as it is stored."""


def infer_polarity(decoded: DecodedFilm) -> FoundPolarity:
    """From the tags, or else from what stops most radiation: lead letters, then the bead."""
    if decoded.tag_polarity:
        return FoundPolarity(decoded.tag_polarity, "tags", sure=True)
    film = without_borders(decoded.pixels).pixels
    polarity = _weigh(*lettering_of(film), _judge_by_bead(film))
    return FoundPolarity(polarity, "picture", sure=True) if polarity else IN_DOUBT


def _weigh(bright: Lettering, dark: Lettering, by_bead: Polarity | None) -> Polarity | None:
    """It takes more to make a negative of a film than to leave it as it is."""
    if _is_lead(bright, dark):
        # Small ones may be a caption that compression has blurred.
        return None if by_bead == "inverted" and bright.stroke_px < _BOLD_STROKE_PX else "film"
    if _is_lead(dark, bright):
        # Pens and printers write dark too.
        is_bold = dark.stroke_px > max(_BOLD_STROKE_PX, _BOLDER * bright.any_stroke_px)
        is_enough = by_bead == "inverted" if by_bead else is_bold and not bright.is_cast
        return "inverted" if is_enough else None
    is_gainsaid = bright.stroke_px >= _BOLD_STROKE_PX * (1 if bright.is_cast else _BOLDER)
    return None if by_bead == "inverted" and is_gainsaid else by_bead


def _is_lead(lettering: Lettering, opposite: Lettering) -> bool:
    """Where there are letters of both shades, the bolder ones are lead and the others ink."""
    margin = _BOLDER if opposite.is_cast else 1
    return lettering.is_cast and lettering.stroke_px > margin * opposite.stroke_px


def _judge_by_bead(pixels: Pixels) -> Polarity | None:
    sketch = sketch_of(pixels)
    if sketch is None:
        return None
    views = views_of(sketch)
    bright = [brightest_band(view) for view in views]
    dark = [brightest_band(replace(view, sections=-view.sections)) for view in views]
    if _is_surely_the_bead(bright, dark):
        return "film"
    return "inverted" if _is_surely_the_bead(dark, bright) else None


def _is_surely_the_bead(bands: list[Band], opposites: list[Band]) -> bool:
    """Whether the strongest of `bands` is a bead, and none of the other shade could be."""
    band = max(bands, key=lambda band: band.strength)
    return bool(
        band.is_bead(_SURE_CONTRAST)
        and all(_outweighs(band, other) for other in opposites)
        and band.rebound() < _MAX_REBOUND
        # A groove of missing metal also makes a band, but a thin one, and seldom from end to end.
        and 2 * band.half_width + 1 > _MIN_WIDTH_SHARE * band.view.breadth
        and np.percentile(band.contrasts[band.on_film], 25) > _SURE_CONTRAST / 2
    )


def _outweighs(band: Band, other: Band) -> bool:
    has_toes = other.toe_count() == 2
    crosses = angle_between(band.view.angle_deg, other.view.angle_deg) > 30
    # A pipe's bore is a long band, which its weld crosses in the other shade.
    if crosses and has_toes and other.is_bead(_SURE_CONTRAST / 2):
        return False
    # A much thinner band is a groove in the bead, and one without toes is uneven exposure.
    is_rival = has_toes and 3 * other.half_width > band.half_width
    return band.strength > (_LEAD_OVER_RIVAL if is_rival else _LEAD) * other.strength
