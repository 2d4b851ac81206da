"""What the radiographer lays on the plate: lead letters and a wire image quality indicator."""

import cv2
import numpy as np
from numpy.random import Generator

from pipeline.simulate.fields import Field, as_field, blurred, smooth_noise
from pipeline.simulate.weld import Weld

# Wires 10 to 16 of ISO 19232-1.
_WIRE_DIAMETERS_MM = (0.4, 0.32, 0.25, 0.2, 0.16, 0.125, 0.1)
_WIRE_PITCH_MM = 5.0
_GLYPH_PX = 64
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def markers_mm(rng: Generator, weld: Weld, seed: int) -> Field:
    """The markers as the thickness of steel that would absorb as much."""
    height, width = weld.steel_mm.shape
    bead_top = float(weld.root_y.min()) - 1.3 * weld.half_width_px
    bead_bottom = float(weld.root_y.max()) + 1.3 * weld.half_width_px
    margins = [(0.0, bead_top), (bead_bottom, float(height))]
    name_margin, wire_margin = margins if rng.random() < 0.5 else margins[::-1]
    letter_px = min(rng.uniform(4.5, 6) / weld.mm_per_px, 0.6 * min(bead_top, height - bead_bottom))

    lead = np.zeros_like(weld.steel_mm)
    name = f"SIM {seed % 10_000}"
    _lay_text(rng, lead, name, rng.uniform(0.2, 0.6) * width, name_margin, letter_px)
    wires_x = rng.choice([0.2, 0.75]) * width + rng.uniform(-0.05, 0.05) * width
    _lay_text(rng, lead, "10 FE", wires_x, wire_margin, 0.7 * letter_px)
    if width > 20 * letter_px:
        station = int(rng.integers(0, 9))
        for number, share in ((station, 0.04), (station + 1, 0.96)):
            _lay_text(rng, lead, str(number), share * width, wire_margin, letter_px)
    lead *= rng.uniform(4.5, 9)
    return lead + _wires_mm(rng, weld, wires_x, sum(wire_margin) / 2, 0.6 * letter_px)


def _lay_text(
    rng: Generator,
    lead: Field,
    text: str,
    centre_x: float,
    margin: tuple[float, float],
    letter_px: float,
) -> None:
    # The font slashes its zero, and a cast one is plain.
    line = np.hstack([_glyph(rng, character) for character in text.replace("0", "O")])
    line = np.pad(line, ((0, 0), (_GLYPH_PX // 2, _GLYPH_PX // 2)))
    scale = min(letter_px / _GLYPH_PX, lead.shape[1] / line.shape[1])
    size = (max(int(line.shape[1] * scale), 1), max(int(line.shape[0] * scale), 1))
    line = as_field(cv2.resize(line, size, interpolation=cv2.INTER_AREA))
    line += _tape(rng, line.shape)
    left = int(np.clip(centre_x - size[0] / 2, 0, lead.shape[1] - size[0]))
    top = int(np.clip((sum(margin) - size[1]) / 2, 0, lead.shape[0] - size[1]))
    lead[top : top + size[1], left : left + size[0]] += line


def _tape(rng: Generator, shape: tuple[int, ...]) -> Field:
    """The creased strip that holds letters down, as a share of their absorption."""
    creases = smooth_noise(rng, shape, shape[0], shape[0] / 3)
    return as_field(rng.uniform(0.003, 0.02) * (1 + 0.2 * creases))


def _glyph(rng: Generator, character: str) -> Field:
    """One cast letter, set down a little askew."""
    stroke = _GLYPH_PX // 7
    scale = cv2.getFontScaleFromHeight(_FONT, _GLYPH_PX, stroke)
    (advance, _), _ = cv2.getTextSize(character, _FONT, scale, stroke)
    rows, columns = _GLYPH_PX * 3 // 2, advance + stroke
    canvas = np.zeros((rows, columns), np.uint8)
    cv2.putText(canvas, character, (stroke // 2, _GLYPH_PX * 5 // 4), _FONT, scale, (255,), stroke)
    askew = cv2.getRotationMatrix2D((columns / 2, rows / 2), rng.uniform(-4, 4), 1)
    askew[1, 2] += rng.uniform(-3, 3)
    cast = as_field(cv2.warpAffine(canvas, askew, (columns, rows)) / 255)
    return blurred(cast, 1.2) ** 2 * rng.uniform(0.85, 1)


def _wires_mm(rng: Generator, weld: Weld, centre_x: float, tag_y: float, gap_px: float) -> Field:
    """Seven steel wires that start beside their tag and cross the bead."""
    height, width = weld.steel_mm.shape
    root_y = float(weld.root_y.mean())
    toward = np.sign(root_y - tag_y)
    top, bottom = sorted((tag_y + toward * gap_px, root_y + toward * 1.45 * weld.half_width_px))
    rows = np.arange(max(int(top), 0), min(int(bottom), height))
    wires = np.zeros((height, width), np.float32)
    lean = rng.uniform(-0.04, 0.04)
    for index, diameter_mm in enumerate(_WIRE_DIAMETERS_MM):
        wire_x = centre_x + (index - 3) * _WIRE_PITCH_MM / weld.mm_per_px
        axis = wire_x + (lean + rng.uniform(-0.006, 0.006)) * (rows[:, None] - root_y)
        radius_px = diameter_mm / 2 / weld.mm_per_px
        reach = int(radius_px) + 2
        columns = axis.astype(int) + np.arange(-reach, reach + 1)
        # The circle's area within each pixel, so that wires thinner than a pixel keep their mass.
        edges = np.clip((np.hstack([columns, columns[:, -1:] + 1]) - axis) / radius_px, -1, 1)
        area = np.diff(edges * np.sqrt(1 - edges**2) + np.arcsin(edges)) * radius_px**2
        row, column = np.nonzero((columns >= 0) & (columns < width))
        wires[rows[row], columns[row, column]] += area[row, column] * weld.mm_per_px
    return wires
