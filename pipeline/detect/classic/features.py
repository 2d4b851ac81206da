"""What is measured of each candidate: its shape, size, place and intensity."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from pipeline.boxes import BoxArray
from pipeline.detect.classic.flattening import Flattened
from pipeline.detect.classic.weld import Weld
from pipeline.films import Region

Table = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]


class Feature(NamedTuple):
    title: str
    unit: str = ""
    log_offset: float | None = None
    """For one that spans orders of magnitude, the network gets the logarithm of it plus this."""


FEATURES = {
    "area": Feature("Area", "px²", 0),
    "diameter": Feature("Equivalent diameter", "px", 5),
    "major_axis": Feature("Major axis", "px", 0),
    "minor_axis": Feature("Minor axis", "px", 0),
    "eccentricity": Feature("Eccentricity"),
    "orientation": Feature("Angle to the weld", "°"),
    "euler_number": Feature("Euler number"),
    "solidity": Feature("Solidity"),
    "extent": Feature("Extent"),
    "along": Feature("Centroid along the weld, 0 to 1"),
    "offset": Feature("Offset from the centre line", "half-widths", 0.5),
    "darkness": Feature("Dark (1) or bright (0)"),
    "contrast": Feature("Mean contrast", "grey levels", 0.1),
    "mean_to_noise": Feature("Mean contrast to noise", "", 0.1),
    "peak_to_noise": Feature("Peak contrast to noise", "", 0.1),
    "cut": Feature("Outline's contrast to peak"),
    "sharpness": Feature("Outline's steepness to noise", "per px", 0.05),
    "growth": Feature("Growth at the threshold below", "", 0),
    "surround": Feature("Surroundings' contrast to peak"),
    "clutter": Feature("Surroundings' roughness to noise", "", 0.1),
    "slope": Feature("Background's slope to noise", "per px", 0.02),
    "window": Feature("Background's window", "px", 0),
}
# A place along the weld says nothing of another film, so the classifier would only memorise it.
INPUTS = [name for name in FEATURES if name != "along"]
MOST_HOLES = 3


@dataclass(frozen=True)
class Candidates:
    """Everything on one film that may be a defect. Several may outline the same thing."""

    boxes: BoxArray
    features: Table
    """Candidates × FEATURES."""

    def __len__(self) -> int:
        return len(self.boxes)

    def __getitem__(self, chosen: NDArray[Any]) -> "Candidates":
        return Candidates(self.boxes[chosen], self.features[chosen])

    def feature(self, name: str) -> Table:
        return self.features[:, list(FEATURES).index(name)]

    @classmethod
    def joined(cls, parts: "list[Candidates]") -> "Candidates":
        return cls(
            np.vstack([np.zeros((0, 4)), *(part.boxes for part in parts)]),
            np.vstack([np.zeros((0, len(FEATURES))), *(p.features for p in parts)], dtype="f4"),
        )

    def are_in(self, region: Region | None) -> NDArray[np.bool_]:
        """By their centres. With no region, all are."""
        centres = (self.boxes[:, :2] + self.boxes[:, 2:] / 2).tolist()
        return np.array([region is None or region.contains(each) for each in centres], bool)

    def inside(self, region: Region | None) -> "Candidates":
        return self[self.are_in(region)]

    def inputs(self) -> Table:
        """The features as the classifier takes them."""
        columns = {name: self.feature(name) for name in FEATURES}
        for name, feature in FEATURES.items():
            if feature.log_offset is not None:
                columns[name] = np.log(columns[name] + feature.log_offset)
        columns["euler_number"] = columns["euler_number"].clip(1 - MOST_HOLES)
        # A round thing's direction is chance, so it counts only as far as the thing is long.
        elongation = columns["major_axis"] - columns["minor_axis"]
        columns["orientation"] = np.cos(np.radians(2 * columns["orientation"])) * elongation
        return np.column_stack([columns[name] for name in INPUTS])


class Components:
    """Connected sets of pixels, as one list in which each set's pixels stand together."""

    def __init__(self, mask: NDArray[np.bool_], pixels: Indices, starts: Indices) -> None:
        self.mask, self.pixels, self.starts = mask, pixels, starts
        self.rows, self.columns = np.divmod(pixels, mask.shape[1])
        self.areas = np.diff(starts, append=len(pixels))

    def mean(self, values: NDArray[Any]) -> Table:
        return np.asarray(np.add.reduceat(values, self.starts, dtype=float) / self.areas)

    def most(self, values: NDArray[Any]) -> Table:
        return np.maximum.reduceat(values, self.starts).astype(float)

    def at(self, picture: NDArray[Any], down: int = 0, right: int = 0) -> NDArray[Any]:
        """Each pixel's value in the picture, or its neighbour's, which stops at the edge."""
        height, width = picture.shape
        places = self.pixels
        if down:
            places = places + down * width * (self.rows != (height - 1 if down > 0 else 0))
        if right:
            places = places + right * (self.columns != (width - 1 if right > 0 else 0))
        return np.asarray(picture.ravel()[places])

    def boxes(self) -> BoxArray:
        left, top = -self.most(-self.columns), -self.most(-self.rows)
        right, bottom = self.most(self.columns) + 1, self.most(self.rows) + 1
        return np.column_stack([left, top, right - left, bottom - top])


def measure(
    parts: Components, flat: Flattened, weld: Weld, is_dark: bool, growth: Table
) -> Candidates:
    boxes = parts.boxes()
    values = {
        **_shape(parts, boxes, flat.scale.factor, weld),
        **_intensity(parts, boxes, flat, -1 if is_dark else 1),
        "growth": growth,
        "darkness": np.full(len(boxes), float(is_dark)),
        "window": np.full(len(boxes), float(flat.scale.window_px)),
    }
    return Candidates(
        boxes * flat.scale.factor, np.column_stack([values[name] for name in FEATURES])
    )


def _shape(parts: Components, boxes: BoxArray, factor: int, weld: Weld) -> Mapping[str, Table]:
    x, y = parts.mean(parts.columns), parts.mean(parts.rows)
    # A pixel is a square, whose own variance is a twelfth.
    xx = parts.mean(parts.columns**2) - x * x + 1 / 12
    yy = parts.mean(parts.rows**2) - y * y + 1 / 12
    xy = parts.mean(parts.columns * parts.rows) - x * y
    middle, spread = (xx + yy) / 2, np.hypot((xx - yy) / 2, xy)
    turn_deg = np.degrees(np.arctan2(2 * xy, xx - yy) / 2 - weld.angle_rad)
    along, offset = weld.place((x + 0.5) * factor, (y + 0.5) * factor)
    return {
        "area": parts.areas * float(factor**2),
        "diameter": np.sqrt(4 * parts.areas / np.pi) * factor,
        "major_axis": 4 * np.sqrt(middle + spread) * factor,
        "minor_axis": 4 * np.sqrt(middle - spread) * factor,
        "eccentricity": np.sqrt(2 * spread / (middle + spread)),
        "orientation": np.abs((turn_deg + 90) % 180 - 90),
        "euler_number": _euler_numbers(parts),
        "solidity": parts.areas / _hull_areas(parts),
        "extent": parts.areas / (boxes[:, 2] * boxes[:, 3]),
        "along": along,
        "offset": offset,
    }


def _euler_numbers(parts: Components) -> Table:
    """One less the number of holes: pixels, less joins between them, plus full squares of four."""
    height, width = parts.mask.shape
    right = parts.at(parts.mask, right=1) & (parts.columns < width - 1)
    below = parts.at(parts.mask, down=1) & (parts.rows < height - 1)
    square = right & below & parts.at(parts.mask, 1, 1)
    return np.rint(parts.mean(1.0 - right - below + square) * parts.areas)


def _hull_areas(parts: Components) -> Table:
    """In pixels. By Pick's theorem, that is the area through their centres plus half the rim."""
    points = np.column_stack([parts.columns, parts.rows]).astype(np.int32)
    spans = zip(parts.starts.tolist(), (parts.starts + parts.areas).tolist(), strict=True)
    hulls = [cv2.convexHull(points[start:end]) for start, end in spans]
    sizes = np.array([len(hull) for hull in hulls])
    corners, firsts = np.vstack(hulls)[:, 0].astype(np.int64), np.cumsum(sizes) - sizes
    following = np.arange(1, len(corners) + 1)
    following[firsts + sizes - 1] = firsts
    (x, y), (dx, dy) = corners.T, (corners[following] - corners).T
    twice_area = np.abs(np.add.reduceat(x * dy - y * dx, firsts))
    return np.asarray((twice_area + np.add.reduceat(np.gcd(dx, dy), firsts)) / 2 + 1)


def _intensity(
    parts: Components, boxes: BoxArray, flat: Flattened, sign: int
) -> Mapping[str, Table]:
    depth, noise = sign * parts.at(flat.residual), parts.mean(parts.at(flat.noise))
    contrast, peak = parts.mean(depth).clip(0), parts.most(depth).clip(1e-3)
    rim_depth = -parts.most(-depth)
    ring = sign * _ring_values(flat.residual, boxes)

    def steepness(picture: NDArray[Any]) -> Table:
        across = parts.at(picture, right=1) - parts.at(picture, right=-1)
        down = parts.at(picture, down=1) - parts.at(picture, down=-1)
        return parts.mean(np.hypot(across, down)) / (2 * flat.scale.factor * noise)

    return {
        "contrast": contrast,
        "mean_to_noise": contrast / noise,
        "peak_to_noise": peak / noise,
        "cut": (rim_depth / peak).clip(0, 1),
        "sharpness": steepness(flat.residual),
        "slope": steepness(flat.background),
        "surround": (ring.mean(axis=1) / peak).clip(-1, 1),
        "clutter": ring.std(axis=1) / noise,
    }


def _ring_values(picture: NDArray[Any], boxes: BoxArray) -> Table:
    """The picture at points on two ellipses round each box."""
    angles = np.linspace(0, 4 * np.pi, 32, endpoint=False)
    margins = np.where(angles < 2 * np.pi, 3, 8)
    x, y, width, height = boxes.T[..., None]
    columns = (x + width / 2 + (0.6 * width + margins) * np.cos(angles)).astype(int)
    rows = (y + height / 2 + (0.6 * height + margins) * np.sin(angles)).astype(int)
    inside = rows.clip(0, picture.shape[0] - 1), columns.clip(0, picture.shape[1] - 1)
    return np.asarray(picture[inside], float)
