"""Spots by which a picture, or a part of it, is known again at any size, either way up.

A landmark is a blob of light or shade, found at its own scale. Its code is the signs of the
cosine transform of the patch round it, so turning or mirroring a picture only rearranges codes.
"""

import math
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from pipeline.films.film import Pixels
from pipeline.films.pyramids import shrink

Floats = NDArray[np.float32]
Landmarks = NDArray[np.void]

LANDMARK = np.dtype([("x", "<u2"), ("y", "<u2"), ("code", "<u8"), ("shaky", "u1", 3)])
"""`shaky` numbers the bits of the code's key that a copy is likeliest to have the other way."""
KEY_BITS = 25

_SKETCH_PIXELS = (120_000, 360_000)
_SKETCH_SHARE = 1 / 12
_SQUARE_PX = 128
_PIXELS_A_LANDMARK = 400
_FEWEST_SOUGHT = 100
_MAX_ONE_WAY = 0.8
_FIRST_SIGMA_PX = 1.6
_STEPS_AN_OCTAVE = 3
_PATCH_PX = 16
_PATCH_SIGMAS = 5
_ELONGATION_COST = 0.1
_MIN_STRENGTH = 1e-4

# The lowest frequencies come first, as they are the steadiest. Each square of them holds its own
# transpose. A bead that runs straight across has only frequency 0 on one axis, and so drops out.
_FREQUENCIES = np.array(sorted(np.ndindex(8, 8), key=max)) + 1
_COSINES = np.cos(np.pi * np.outer(np.arange(9), np.arange(_PATCH_PX) + 0.5) / _PATCH_PX)
_WAVES = (_COSINES * np.hanning(_PATCH_PX + 2)[1:-1] ** 0.5).astype(np.float32)
_BITS = np.uint64(1) << np.arange(64, dtype=np.uint64)
_TRANSPOSED = np.array([_FREQUENCIES.tolist().index([u, v]) for v, u in _FREQUENCIES.tolist()])


def landmarks_of(pixels: Pixels) -> Landmarks:
    """Some come from the picture squeezed square, and so survive any change of its shape."""
    sketch = shrink_to_floats(pixels, np.clip(pixels.size * _SKETCH_SHARE, *_SKETCH_PIXELS))
    sketch /= max(float(np.ptp(sketch)), 1)
    square = cv2.resize(sketch, (_SQUARE_PX, _SQUARE_PX), interpolation=cv2.INTER_AREA)
    return np.concatenate([_strongest(each, pixels.shape) for each in (sketch, square)])


def shrink_to_floats(pixels: Pixels, pixel_count: float) -> Floats:
    """The last step is in floats, which keeps shades finer than a grey level."""
    rough = shrink(pixels, math.sqrt(4 * pixel_count / pixels.size)).astype(np.float32)
    return shrink(rough, math.sqrt(pixel_count / rough.size))


def _strongest(sketch: Pixels, film_shape: tuple[int, ...]) -> Landmarks:
    found = list(_blobs(sketch))
    if not found:
        return np.empty(0, LANDMARK)
    places, merits, patches = (np.concatenate(part) for part in zip(*found, strict=True))
    best = np.argsort(-merits)
    best = best[_is_varied(patches)[best]][: max(_FEWEST_SOUGHT, sketch.size // _PIXELS_A_LANDMARK)]
    spectra = (_WAVES @ patches[best] @ _WAVES.T)[:, _FREQUENCIES[:, 0], _FREQUENCIES[:, 1]]
    marks = np.empty(len(best), LANDMARK)
    marks["x"], marks["y"] = (places[best] * film_shape[::-1]).T
    marks["code"] = (spectra > 0) @ _BITS
    marks["shaky"] = np.abs(spectra[:, :KEY_BITS]).argsort(axis=1)[:, : marks["shaky"].shape[1]]
    return marks


def _is_varied(patches: Floats) -> NDArray[np.bool_]:
    """Patches whose edges all run one way show a bead's side, and are the same on any film."""
    down, across = np.gradient(patches, axis=(1, 2))
    slopes = across + 1j * down
    one_way, overall = np.abs((slopes**2).sum(axis=(1, 2))), (np.abs(slopes) ** 2).sum(axis=(1, 2))
    return np.asarray(one_way < _MAX_ONE_WAY * overall)


def _blobs(sketch: Pixels) -> Iterator[tuple[Floats, Floats, Floats]]:
    """For each scale: places as shares of the picture, merits, and patches with light centres."""
    sigmas = _FIRST_SIGMA_PX * 2 ** (np.arange(-1, _STEPS_AN_OCTAVE + 1) / _STEPS_AN_OCTAVE)
    zoom = 1
    while min(sketch.shape) > 2 * _PATCH_SIGMAS * _FIRST_SIGMA_PX:
        blurs = [cv2.GaussianBlur(sketch, (0, 0), sigma) for sigma in sigmas]
        strengths = np.array(list(map(_blob_strength, blurs, sigmas)))
        nearby = np.array([cv2.dilate(own, np.ones((3, 3))) for own in strengths])
        for step in range(1, _STEPS_AN_OCTAVE + 1):
            own = strengths[step]
            rivals = nearby[step - 1 : step + 2].max(axis=0)
            rows, columns = np.nonzero((own >= rivals) & (own > _MIN_STRENGTH**2))
            reach = _PATCH_SIGMAS * sigmas[step]
            room = np.minimum(
                np.minimum(rows, len(own) - 1 - rows),
                np.minimum(columns, own.shape[1] - 1 - columns),
            )
            rows, columns = rows[room > reach], columns[room > reach]
            if not len(rows):
                continue
            peak = np.array([np.full_like(rows, step), rows, columns])
            scale, y, x = (_vertex(strengths, peak, axis) for axis in range(3))
            sigma = _FIRST_SIGMA_PX * 2 ** ((scale - 1) / _STEPS_AN_OCTAVE)
            detail = blurs[step - 1] - blurs[step + 1]
            patches = _patches(detail, x, y, _PATCH_SIGMAS * sigma)
            patches *= np.sign(detail[rows, columns])[:, None, None]
            places = (np.column_stack([x, y]) + 0.5) / sketch.shape[::-1]
            # Large ones are favoured: they are all that a small crop shares with its source.
            yield places, np.sqrt(own[rows, columns]) * sigma * zoom, patches
        sketch, zoom = shrink(sketch, 0.5), 2 * zoom


def _blob_strength(blur: Pixels, sigma: float) -> Floats:
    """From the Hessian, as Harris does for corners, so that a bead and its edges don't count."""
    xx, yy = cv2.Sobel(blur, -1, 2, 0, ksize=1), cv2.Sobel(blur, -1, 0, 2, ksize=1)
    xy = cv2.Sobel(blur, -1, 1, 1, ksize=3, scale=0.25)
    roundness = xx * yy - xy * xy - _ELONGATION_COST * (xx + yy) ** 2
    return np.asarray(roundness * float(sigma) ** 4, np.float32)


def _vertex(values: Floats, peaks: NDArray[np.intp], axis: int) -> Floats:
    """Where the parabola through each peak and its two neighbours is highest."""
    unit = np.eye(3, dtype=int)[:, [axis]]
    before, at, after = (values[tuple(peaks + way * unit)] for way in (-1, 0, 1))
    bend = np.minimum(before + after - 2 * at, -1e-20)
    return np.asarray(peaks[axis] + (before - after) / (2 * bend), np.float32)


def _patches(detail: Pixels, x: Floats, y: Floats, reach: NDArray[np.floating]) -> Floats:
    down, across = np.mgrid[-1 : 1 : _PATCH_PX * 1j, -1 : 1 : _PATCH_PX * 1j].reshape(2, -1)
    xs, ys = (
        (centre[:, None] + reach[:, None] * way).astype(np.float32)
        for centre, way in ((x, across), (y, down))
    )
    patches = cv2.remap(detail, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(patches, np.float32).reshape(-1, _PATCH_PX, _PATCH_PX)


def guises_of(marks: Landmarks) -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    """The codes for each of the eight ways to lay a picture down, and the keys to seek them by."""
    bits = (marks["code"][:, None] & _BITS) > 0
    odd_down, odd_across = (_FREQUENCIES % 2 == 1).T
    mirrorings = np.array([odd_down & False, odd_down, odd_across, odd_down ^ odd_across])
    choices = np.array(list(np.ndindex((2,) * marks["shaky"].shape[1])), np.uint64)
    codes, keys = [], []
    for order in (np.arange(64), _TRANSPOSED):
        own = (bits[:, order] ^ mirrorings[:, None]) @ _BITS
        codes.append(own)
        keys.append(key_of(own[..., None] ^ _BITS[order[marks["shaky"]]] @ choices.T))
    return np.concatenate(codes), np.concatenate(keys)


def key_of(codes: NDArray[np.uint64]) -> NDArray[np.uint64]:
    return codes & np.uint64(2**KEY_BITS - 1)
