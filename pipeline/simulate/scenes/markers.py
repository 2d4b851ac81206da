"""What is laid on the plate or written on the film, and the film's own edge."""

import cv2
import numpy as np
from numpy.random import Generator

from pipeline.simulate.fields import Field, as_field, blurred, log_uniform, smooth_noise, wander
from pipeline.simulate.scenes.canvas import Canvas, add_at, turned

_CHARACTERS = list("0123456789" * 2 + "ABCDEFGHIKLMNOPRSTUVWXYZ+-<>")
_GLYPH_PX = 48
_FONTS = (cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_DUPLEX, cv2.FONT_HERSHEY_TRIPLEX)


def lead_markers(rng: Generator, canvas: Canvas) -> tuple[Field, Field]:
    """The share of the rays that they stop, and the area that they take up."""
    lead, area = canvas.blank(), canvas.blank()
    for _ in range(rng.integers(1, 4)):
        shape, outline = (_letters, _letters, _stencil, _framed_letters)[rng.integers(4)](rng)
        zoom = log_uniform(rng, 3, 11) * canvas.mm / _GLYPH_PX
        angle = rng.normal(0, 5) + 90 * rng.choice([0, 0, 0, 1, 2])
        shape, outline = (
            turned(as_field(cv2.resize(each, None, fx=zoom, fy=zoom)), angle)
            for each in (shape, outline)
        )
        x, y = _place(rng, canvas, len(shape))
        shape = blurred(np.pad(shape, 12), log_uniform(rng, 0.05, 0.4) * canvas.mm)
        add_at(lead, min(log_uniform(rng, 0.1, 1.8), 1) * shape, x, y)
        add_at(area, outline, x, y)
    return lead.clip(0, 1), area


def ink(rng: Generator, canvas: Canvas) -> Field:
    """The share of the light that a felt pen's strokes stop."""
    if rng.random() < 0.6:
        strokes, zoom = _text(rng, int(rng.integers(1, 3))), log_uniform(rng, 4, 10) / _GLYPH_PX
        strokes = as_field(cv2.resize(strokes, None, fx=zoom * canvas.mm, fy=zoom * canvas.mm))
    else:
        side, count = int(14 * canvas.mm), int(rng.integers(6, 30))
        heading = rng.uniform(0, 7) + rng.uniform(0.05, 2) * wander(rng, count, 8)
        points = np.column_stack([np.cos(heading), np.sin(heading)]).cumsum(axis=0)
        points = (points - points.mean(axis=0)) * 0.4 * canvas.mm + side / 2
        drawn, nib_px = np.zeros((side, side), np.uint8), int(rng.uniform(0.7, 1.6) * canvas.mm)
        cv2.polylines(drawn, [points.astype(np.int32)], False, (255,), max(nib_px, 2), cv2.LINE_AA)
        strokes = as_field(drawn / 255)
    streaks = smooth_noise(rng, strokes.shape, canvas.mm, 2)
    strokes = turned(strokes * (1 - rng.uniform(0, 0.15) * (streaks + 2)), rng.normal(0, 20))
    field = canvas.blank()
    if rng.random() < 0.7:
        place = _place(rng, canvas, len(strokes), nearest=0.75)
        add_at(field, rng.uniform(0.8, 1) * strokes, *place)
    else:  # A mark for the start of the weld, at the end of the film.
        add_at(field, strokes, rng.uniform(0, 5) * canvas.mm, rng.uniform(0, canvas.shape[0]))
    return field


def stamp(rng: Generator, canvas: Canvas) -> Field:
    """The depth of letters that are punched into the plate, from 0 to 1."""
    zoom = log_uniform(rng, 3, 9) * canvas.mm / _GLYPH_PX
    text = cv2.erode(_text(rng, int(rng.integers(1, 6))), np.ones((3, 3)))
    text = turned(as_field(cv2.resize(text, None, fx=zoom, fy=zoom)), rng.normal(0, 8))
    field = canvas.blank()
    add_at(field, text, *_place(rng, canvas, len(text), nearest=1))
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


def _place(
    rng: Generator, canvas: Canvas, height_px: int, nearest: float = 0.3
) -> tuple[float, float]:
    """Mostly beside the bead, but a careless hand puts some on it."""
    x = rng.integers(canvas.shape[1])
    clear = canvas.half_width_px + height_px / 2
    return float(x), float(canvas.centre_y[x]) + rng.choice([-1, 1]) * clear * rng.uniform(
        nearest, 1.2
    )


def _text(rng: Generator, count: int) -> Field:
    font, stroke = _FONTS[rng.integers(len(_FONTS))], int(rng.integers(3, 9))
    scale, gap = cv2.getFontScaleFromHeight(font, _GLYPH_PX, stroke), int(rng.integers(0, 24))
    glyphs = []
    for character in rng.choice(_CHARACTERS, count):
        (advance, _), _ = cv2.getTextSize(character, font, scale, stroke)
        glyph = np.zeros((_GLYPH_PX + 16, advance + gap + 8), np.uint8)
        cv2.putText(glyph, character, (4, _GLYPH_PX + 6), font, scale, (255,), stroke, cv2.LINE_AA)
        glyphs.append(cv2.dilate(glyph, np.ones((stroke // 2, stroke // 2), np.uint8)))
    squeeze = rng.uniform(0.65, 1.1)
    return as_field(cv2.resize(np.hstack(glyphs), None, fx=squeeze, fy=1) / 255)


def _letters(rng: Generator) -> tuple[Field, Field]:
    text = _text(rng, int(rng.integers(1, 6)))
    filled = cv2.morphologyEx(np.pad(text, 16), cv2.MORPH_CLOSE, np.ones((25, 25)))
    tape = rng.uniform(0, 0.05) * (rng.random() < 0.5)
    return as_field(np.pad(np.maximum(text, tape), 16)), as_field(filled)


def _framed_letters(rng: Generator) -> tuple[Field, Field]:
    """Cast in one piece with two bars, as on a quality indicator."""
    text, bar = _text(rng, int(rng.integers(3, 8))), int(rng.integers(5, 12))
    rows = np.flatnonzero(text.any(axis=1))
    framed = np.pad(text[rows[0] : rows[-1]], ((bar, bar), (0, 0)), constant_values=1)
    return framed, np.ones_like(framed)


def _stencil(rng: Generator) -> tuple[Field, Field]:
    """A lead plate with its number cut out, and rows of holes."""
    text = _text(rng, int(rng.integers(1, 3)))
    thinned = cv2.erode(text, np.ones((int(rng.integers(1, 4)),) * 2))
    plate = as_field(np.pad(1 - thinned, ((12, 12), (6, 6)), constant_values=1))
    radius = int(rng.integers(2, 5))
    for x in range(10, plate.shape[1] - 5, int(rng.integers(12, 24))):
        for y in 8, len(plate) - 9:
            cv2.circle(plate, (x, y), radius, (0,), -1)
    return plate, np.ones_like(plate)
