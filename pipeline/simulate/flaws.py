"""The kinds of flaw, and setting them into a radiograph so that each label is true."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from pipeline.boxes import Box
from pipeline.errors import InputError
from pipeline.simulate import shapes
from pipeline.simulate.fields import Field, blurred, log_uniform, random_sign
from pipeline.simulate.radiograph import Radiograph, Window
from pipeline.simulate.weld import Weld

Polarity = Literal["black", "white"]


@dataclass(frozen=True)
class Flaw:
    kind: str
    polarity: Polarity
    box: Box
    contrast: float
    """How far the flaw's core shifts the grey value, without grain, on a scale of 0 to 255."""


@dataclass(frozen=True)
class FlawKind:
    name: str
    polarity: Polarity
    share: float
    shape: Callable[[Generator, float, float], Field]
    offsets: tuple[float, float]
    """Its least and greatest distance from the joint, in half widths of the bead."""
    steel_mm: tuple[float, float]
    """The least and most steel that it stands for, along the beam."""


FLAW_KINDS = (
    FlawKind("pore", "black", 0.28, shapes.pore, (0, 0.65), (0.1, 1.7)),
    FlawKind("clustered_porosity", "black", 0.06, shapes.clustered_porosity, (0, 0.3), (0.35, 1.8)),
    FlawKind("slag", "black", 0.13, shapes.slag, (0.15, 0.6), (0.15, 1.7)),
    FlawKind("longitudinal_crack", "black", 0.06, shapes.longitudinal_crack, (0, 0.5), (0.4, 2.6)),
    FlawKind("transverse_crack", "black", 0.05, shapes.transverse_crack, (0, 0.25), (0.4, 2.6)),
    FlawKind(
        "incomplete_penetration", "black", 0.07, shapes.incomplete_penetration, (0, 0), (0.15, 1.7)
    ),
    FlawKind("tungsten", "white", 0.22, shapes.tungsten, (0, 0.55), (0.1, 2.5)),
    FlawKind("excess_penetration", "white", 0.13, shapes.excess_penetration, (0, 0), (0.25, 2)),
)

_LEAST_SIDE_PX = 5
_GAP_PX = 4
_OUTLINE_SHARE = 0.25
_LEAST_CONTRAST_TO_NOISE = 2.5
# The eye sums over a flaw's area, so a small one needs more contrast than a large one.
_LEAST_SUMMED_CONTRAST_TO_NOISE = 14.0
_ATTEMPTS = 200


def set_flaws(rng: Generator, radiograph: Radiograph, weld: Weld, count: int) -> tuple[Flaw, ...]:
    """Adds `count` flaws to the radiograph, and lists them from left to right."""
    flaws: list[Flaw] = []
    shares = [kind.share for kind in FLAW_KINDS]
    for _ in range(count):
        for attempt in range(_ATTEMPTS):
            if attempt % 20 == 0:  # On a crowded film, only another kind may still fit.
                kind = FLAW_KINDS[rng.choice(len(FLAW_KINDS), p=shares)]
            if flaw := _try_flaw(rng, radiograph, weld, kind, flaws):
                flaws.append(flaw)
                break
        else:
            raise InputError(
                f"Only {len(flaws)} of {count} flaws fit on this simulated weld. "
                "Ask for fewer flaws or a wider film."
            )
    return tuple(sorted(flaws, key=lambda flaw: flaw.box.x))


def _try_flaw(
    rng: Generator, radiograph: Radiograph, weld: Weld, kind: FlawKind, others: Sequence[Flaw]
) -> Flaw | None:
    """Adds one flaw at a random place, unless it would be cut off, crowded or invisible there."""
    height, width = weld.steel_mm.shape
    room_px = min(width / 5, 3 * weld.half_width_px)
    depth = kind.shape(rng, weld.mm_per_px, room_px)
    depth = np.pad(depth / depth.max(), math.ceil(3 * radiograph.unsharpness_px))
    rows, columns = depth.shape
    if columns > width:
        return None
    left = int(rng.integers(0, width - columns + 1))
    offset_px = random_sign(rng) * rng.uniform(*kind.offsets) * weld.half_width_px
    top = round(float(weld.root_y[left + columns // 2]) + offset_px - rows / 2)
    if top < 0 or top + rows > height:
        return None
    window = (slice(top, top + rows), slice(left, left + columns))

    steel_mm = depth * log_uniform(rng, *kind.steel_mm) * (1 if kind.polarity == "white" else -1)
    change = np.abs(radiograph.grey_change(window, steel_mm))
    core = change[change >= change.max() / 2]
    contrast = float(np.median(core))
    needed = max(_LEAST_CONTRAST_TO_NOISE, _LEAST_SUMMED_CONTRAST_TO_NOISE / math.sqrt(core.size))
    if contrast < needed * _noise(radiograph, window):
        return None
    box = _outline(change >= _OUTLINE_SHARE * contrast).shifted(left, top)
    from_joint_px = abs(box.centre[1] - weld.root_y[left + columns // 2]) + box.height / 2
    if from_joint_px > weld.half_width_px or box.clipped(Box(0, 0, width, height)) != box:
        return None
    if any(_crowds(box, other.box) for other in others):
        return None
    radiograph.add(window, steel_mm)
    return Flaw(kind.name, kind.polarity, box, contrast)


def _crowds(box: Box, other: Box) -> bool:
    """Whether a reader might take the two for one flaw. Long ones need more room end to end."""
    gap_x = _GAP_PX + min(box.width, other.width) / 2
    berth = Box(box.x - gap_x, box.y - _GAP_PX, box.width + 2 * gap_x, box.height + 2 * _GAP_PX)
    return other.clipped(berth) is not None


def _noise(radiograph: Radiograph, window: Window) -> float:
    """What a flaw must stand out from: the grain, and the ripple, wires and toes around it."""
    sound = radiograph.grey(window)
    detail = sound - blurred(sound, max(3 * radiograph.unsharpness_px, min(sound.shape) / 6))
    return math.hypot(radiograph.grain_grey, float(detail.std()))


def _outline(visible: NDArray[np.bool_]) -> Box:
    rows, columns = np.nonzero(visible)
    tight = Box.from_corners(
        float(columns.min()), float(rows.min()), float(columns.max() + 1), float(rows.max() + 1)
    )
    width, height = max(tight.width, _LEAST_SIDE_PX), max(tight.height, _LEAST_SIDE_PX)
    return Box(tight.centre[0] - width / 2, tight.centre[1] - height / 2, width, height)
