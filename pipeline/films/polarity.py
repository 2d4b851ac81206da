"""Which way round a film's grey levels run."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from pipeline.films.bead import brightest_band, sketch_of, views_of
from pipeline.films.film import DecodedFilm, Pixels, Polarity
from pipeline.films.levels import invert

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
    """From the tags if they say, and otherwise from whether the bead is bright or dark."""
    if decoded.tag_polarity:
        return PolarityGuess(decoded.tag_polarity, "tags", sure=True)
    sketch = sketch_of(decoded.pixels)
    if sketch is None:
        return PolarityGuess("film", "picture", sure=False)
    views = views_of(sketch)
    bright = max(brightest_band(view).strength for view in views)
    dark = max(brightest_band(replace(view, sections=1 - view.sections)).strength for view in views)
    sure = max(bright, dark) > 1.5 * min(bright, dark)
    return PolarityGuess("inverted" if dark > bright else "film", "picture", sure)


def settle_batch(guesses: Sequence[PolarityGuess]) -> list[PolarityGuess]:
    """Unsure films follow the sure ones imported with them, or else are taken as film.

    Where the sure ones disagree the batch says nothing, and each film keeps its own leaning.
    """
    votes = Counter(guess.polarity for guess in guesses if guess.sure)
    fallback = PolarityGuess("film", "default", sure=False)
    if votes:
        [(polarity, count)] = votes.most_common(1)
        if count < _BATCH_MAJORITY * votes.total():
            return list(guesses)
        fallback = PolarityGuess(polarity, "batch", sure=False)
    return [guess if guess.sure else fallback for guess in guesses]
