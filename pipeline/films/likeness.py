"""Small summaries of pictures, for telling rescans and neighbouring frames from other welds."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from pipeline.films.film import Pixels

_SIDE_PX = 64
_OUTLINE_SIDE_PX = 16
# A bead that runs straight across has only frequency 0 on one axis, and so drops out.
_FREQUENCIES = np.arange(1, 24)
_TEXTURE_BITS = len(_FREQUENCIES) ** 2
_ALTERNATING = np.where(_FREQUENCIES % 2, -1, 1).astype(np.float32)
_MIRRORINGS = [
    np.outer(down, across).ravel()
    for down in (abs(_ALTERNATING), _ALTERNATING)
    for across in (abs(_ALTERNATING), _ALTERNATING)
]
SAME_PICTURE = 0.72
"""Between what rescans shifted by 1% keep, and what different clips of one rig share."""
_PAIRS_AT_ONCE = 4_000_000
_MOST_LINKS_EACH = 3


def summary_of(pixels: Pixels) -> bytes:
    """The outline as a tiny picture, and then the texture as the signs of its cosine transform."""
    small = cv2.resize(pixels, (_SIDE_PX, _SIDE_PX), interpolation=cv2.INTER_AREA).astype(
        np.float32
    )
    outline = cv2.resize(small, (_OUTLINE_SIDE_PX,) * 2, interpolation=cv2.INTER_AREA)
    levels = (outline - outline.min()) * (255 / max(float(np.ptp(outline)), 1e-6))
    texture = cv2.dct(small)[np.ix_(_FREQUENCIES, _FREQUENCIES)]
    # Where a smooth picture has no texture, chance takes its place and matches nothing.
    chance = np.random.default_rng(list(small[::8, ::8].tobytes())).normal(0, 1e-2, texture.shape)
    return np.append(levels.astype(np.uint8), np.packbits(texture + chance > 0)).tobytes()


def outline_likeness(first: bytes, second: bytes) -> float:
    """The correlation of two pictures' rough shapes."""
    one, other = (
        np.frombuffer(summary, np.uint8, _OUTLINE_SIDE_PX**2).astype(float)
        for summary in (first, second)
    )
    one, other = one - one.sum() / len(one), other - other.sum() / len(other)
    spread = ((one @ one) * (other @ other)) ** 0.5
    return float(one @ other / spread) if spread else 0.0


def _textures(summaries: Sequence[bytes]) -> NDArray[np.float32]:
    packed = np.frombuffer(b"".join(summaries), np.uint8).reshape(len(summaries), -1)
    bits = np.unpackbits(packed[:, _OUTLINE_SIDE_PX**2 :], axis=1, count=_TEXTURE_BITS)
    return (bits.astype(np.float32) * 2 - 1) / np.float32(_TEXTURE_BITS**0.5)


def same_pictures(summaries: Sequence[bytes], first_new: int = 0) -> Iterator[tuple[int, int]]:
    """For each new picture, the earlier ones that it repeats, even mirrored or inverted."""
    if first_new >= len(summaries):
        return
    textures = _textures(summaries)
    step = max(1, _PAIRS_AT_ONCE // len(textures))
    for start in range(first_new, len(textures), step):
        new, earlier = textures[start : start + step], textures[: start + step].T
        likeness = np.max([np.abs((new * signs) @ earlier) for signs in _MIRRORINGS], axis=0)
        for index, row in enumerate(likeness, start):
            alike = np.flatnonzero(row[:index] >= SAME_PICTURE)
            for other in alike[np.argsort(-row[alike])[:_MOST_LINKS_EACH]].tolist():
                yield index, other
