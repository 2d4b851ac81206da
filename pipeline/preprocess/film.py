from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipeline.films import Pixels


@dataclass(frozen=True, eq=False)
class RecipeFilm:
    """What a recipe's function is given. Both pictures are in film polarity."""

    pixels: Pixels
    """At full depth."""
    eight_bit: NDArray[np.uint8]
    """Through the film's window."""
    mm_per_px: float | None
    area: tuple[slice, slice]
    """The rows and columns that are wanted, which are all of them except in a preview. A slow
    recipe may return just these."""
    shared: dict[Any, Any] = field(default_factory=dict)
    """Where the built-in recipes leave a costly stage for each other."""
