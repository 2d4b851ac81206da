"""What is laid on the plate, and the film's own edge."""

import cv2
import numpy as np
from numpy.random import Generator

from pipeline.simulate.fields import Field, as_field, blurred, log_uniform, smooth_noise
from pipeline.simulate.scenes.canvas import Canvas, add_at, turned

_CHARACTERS = list("0123456789" * 2 + "ABCDEFGHIKLMNOPRSTUVWXYZ+-<>")
GLYPH_PX = 48
_FONTS = (cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_DUPLEX, cv2.FONT_HERSHEY_TRIPLEX)


def lead_markers(rng: Generator, canvas: Canvas) -> tuple[Field, Field]:
    """The share of the rays that they stop, and the area that they take up."""
    lead, area = canvas.blank(), canvas.blank()
    for _ in range(rng.integers(1, 4)):
        shape, outline = (_letters, _letters, _stencil, _framed_letters)[rng.integers(4)](rng)
        zoom = log_uniform(rng, 3, 11) * canvas.mm / GLYPH_PX
        angle = rng.normal(0, 5) + 90 * rng.choice([0, 0, 0, 1, 2])
        shape, outline = (
            turned(as_field(cv2.resize(each, None, fx=zoom, fy=zoom)), angle)
            for each in (shape, outline)
        )
        x, y = place_near_bead(rng, canvas, len(shape))
        shape = blurred(np.pad(shape, 12), log_uniform(rng, 0.05, 0.4) * canvas.mm)
        add_at(lead, min(log_uniform(rng, 0.1, 1.8), 1) * shape, x, y)
        add_at(area, outline, x, y)
    return lead.clip(0, 1), area


def stamp(rng: Generator, canvas: Canvas) -> Field:
    """The depth of letters that are punched into the plate, from 0 to 1."""
    zoom = log_uniform(rng, 3, 9) * canvas.mm / GLYPH_PX
    letters = cv2.erode(text(rng, int(rng.integers(1, 6))), np.ones((3, 3)))
    letters = turned(as_field(cv2.resize(letters, None, fx=zoom, fy=zoom)), rng.normal(0, 8))
    field = canvas.blank()
    add_at(field, letters, *place_near_bead(rng, canvas, len(letters), nearest=1))
    return blurred(field, 0.15 * canvas.mm)


def beyond_edge(rng: Generator, canvas: Canvas) -> Field:
    """1 past the film's edge, and 0 on the film."""
    height, width = canvas.shape
    ys, xs = np.ogrid[:height, :width]
    if rng.random() < 0.75:
        past = rng.uniform(0.002, 0.3) * width - xs + rng.normal(0, 0.03) * (ys - height / 2)
    else:
        past = rng.uniform(0.02, 0.25) * height - ys + rng.normal(0, 0.02) * (xs - width / 2)
    return as_field((past / log_uniform(rng, 1, 8)).clip(0, 1))


def fog(rng: Generator, canvas: Canvas) -> Field:
    """The share of the light that it stops, which grows towards an end of the film."""
    reach_px = log_uniform(rng, 1, 8) * canvas.mm
    uneven = np.exp(0.3 * smooth_noise(rng, canvas.shape, 20 * canvas.mm, 20 * canvas.mm))
    inward = (np.arange(canvas.shape[1]) / reach_px / uneven) ** rng.uniform(1, 2)
    return as_field(rng.uniform(0.2, 0.95) * np.exp(-inward))


def place_near_bead(
    rng: Generator, canvas: Canvas, height_px: int, nearest: float = 0.1
) -> tuple[float, float]:
    """Mostly beside the bead, but a careless hand puts some on it."""
    x = rng.integers(canvas.shape[1])
    clear = canvas.half_width_px + height_px / 2
    return float(x), float(canvas.centre_y[x]) + rng.choice([-1, 1]) * clear * rng.uniform(
        nearest, 1.2
    )


def text(rng: Generator, count: int) -> Field:
    font, stroke = _FONTS[rng.integers(len(_FONTS))], int(rng.integers(3, 9))
    scale, gap = cv2.getFontScaleFromHeight(font, GLYPH_PX, stroke), int(rng.integers(0, 24))
    glyphs = []
    for character in rng.choice(_CHARACTERS, count):
        (advance, _), _ = cv2.getTextSize(character, font, scale, stroke)
        glyph = np.zeros((GLYPH_PX + 16, advance + gap + 8), np.uint8)
        cv2.putText(glyph, character, (4, GLYPH_PX + 6), font, scale, (255,), stroke, cv2.LINE_AA)
        glyphs.append(cv2.dilate(glyph, np.ones((stroke // 2, stroke // 2), np.uint8)))
    squeeze = rng.uniform(0.65, 1.1)
    return as_field(cv2.resize(np.hstack(glyphs), None, fx=squeeze, fy=1) / 255)


def _letters(rng: Generator) -> tuple[Field, Field]:
    letters = text(rng, int(rng.integers(1, 6)))
    filled = cv2.morphologyEx(np.pad(letters, 16), cv2.MORPH_CLOSE, np.ones((25, 25)))
    tape = rng.uniform(0, 0.05) * (rng.random() < 0.5)
    return as_field(np.pad(np.maximum(letters, tape), 16)), as_field(filled)


def _framed_letters(rng: Generator) -> tuple[Field, Field]:
    """Cast in one piece with two bars, as on a quality indicator."""
    letters, bar = text(rng, int(rng.integers(3, 8))), int(rng.integers(5, 12))
    rows = np.flatnonzero(letters.any(axis=1))
    framed = np.pad(letters[rows[0] : rows[-1]], ((bar, bar), (0, 0)), constant_values=1)
    return framed, np.ones_like(framed)


def _stencil(rng: Generator) -> tuple[Field, Field]:
    """A lead plate with its number cut out, and rows of holes."""
    letters = text(rng, int(rng.integers(1, 3)))
    thinned = cv2.erode(letters, np.ones((int(rng.integers(1, 4)),) * 2))
    plate = as_field(np.pad(1 - thinned, ((12, 12), (6, 6)), constant_values=1))
    radius = int(rng.integers(2, 5))
    for x in range(10, plate.shape[1] - 5, int(rng.integers(12, 24))):
        for y in 8, len(plate) - 9:
            cv2.circle(plate, (x, y), radius, (0,), -1)
    return plate, np.ones_like(plate)
