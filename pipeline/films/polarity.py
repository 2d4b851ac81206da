"""Which way round a film's grey levels run."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pipeline.films.bead import sketch_of, strongest_band, views_of
from pipeline.films.film import DecodedFilm, Pixels, Polarity
from pipeline.films.letters import polarity_of_lead_letters
from pipeline.films.levels import invert

_LEAD = 1.3
_LEAD_OVER_RIVAL = 1.6
_SURE_CONTRAST = 0.15
_BATCH_MAJORITY = 0.8


class PolarityGuess(NamedTuple):
    polarity: Polarity
    source: str
    """One of "tags", "picture", "batch" and "default"."""
    sure: bool


def in_film_polarity(decoded: DecodedFilm, polarity: Polarity) -> Pixels:
    """The pixels with less metal darker, given the polarity in which `decoded` shows them."""
    return decoded.pixels if polarity == "film" else invert(decoded.pixels, decoded.bit_depth)


def guess_polarity(decoded: DecodedFilm) -> PolarityGuess:
    """From the tags, or else from what stops most radiation: the bead, then lead letters."""
    if decoded.tag_polarity:
        return PolarityGuess(decoded.tag_polarity, "tags", sure=True)
    by_bead = _judge_by_bead(decoded.pixels)
    if not by_bead.sure and (by_letters := polarity_of_lead_letters(decoded)):
        return PolarityGuess(by_letters, "picture", sure=True)
    return by_bead


def _judge_by_bead(pixels: Pixels) -> PolarityGuess:
    sketch = sketch_of(pixels)
    if sketch is None:
        return PolarityGuess("film", "picture", sure=False)
    views = views_of(sketch)
    bright = strongest_band(views)
    dark = strongest_band([replace(view, sections=-view.sections) for view in views])
    winner, loser = (dark, bright) if dark.strength > bright.strength else (bright, dark)
    # A much thinner band is a groove in the bead, and one without toes is uneven exposure.
    is_rival = 3 * loser.half_width > winner.half_width and loser.toe_count() == 2
    lead = _LEAD_OVER_RIVAL if is_rival else _LEAD
    sure = (
        winner.strength > lead * loser.strength
        and winner.is_bead(_SURE_CONTRAST)
        # A groove of missing metal also makes a band, but seldom from end to end.
        and np.percentile(winner.contrasts[winner.on_film], 25) > _SURE_CONTRAST / 2
    )
    return PolarityGuess("inverted" if winner is dark else "film", "picture", bool(sure))


def settle_batch(guesses: Sequence[PolarityGuess]) -> list[PolarityGuess]:
    """Unsure films follow the sure ones imported with them, or else are taken as film.

    Where the sure ones disagree the batch says nothing, and each film keeps its own leaning.
    """
    votes = Counter(guess.polarity for guess in guesses if guess.sure)
    fallback = PolarityGuess("film", "default", sure=False)
    if votes:
        [(polarity, count)] = votes.most_common(1)
        if count < _BATCH_MAJORITY * votes.total():
            return [guess if guess.sure else guess._replace(source="default") for guess in guesses]
        fallback = PolarityGuess(polarity, "batch", sure=False)
    return [guess if guess.sure else fallback for guess in guesses]
