"""DICOM and DICONDE: what the tags say about how a frame looks, and what it shows."""

import math
from functools import partial
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from pydicom import Dataset
from pydicom.multival import MultiValue
from pydicom.pixels.processing import apply_color_lut, apply_modality_lut

from pipeline.films.dicom_pixels import DicomFile, open_dicom
from pipeline.films.film import DecodedFilm, FrameDecoder, Polarity, Window
from pipeline.films.levels import Levels, fit_levels, invert, look_up_palette, to_grey
from pipeline.films.scale import square_pixel_mm

_SPACING_TAGS = {
    # The first is calibrated to the object; the others hold at the detector or film.
    "PixelSpacing": "pixel spacing",
    "ImagerPixelSpacing": "imager pixel spacing",
    "NominalScannedPixelSpacing": "scanned pixel spacing",
}
_FRAME_GROUPS = (
    "PixelMeasuresSequence",
    "FramePixelDataPropertiesSequence",
    "PixelValueTransformationSequence",
    "FrameVOILUTSequence",
)


def dicom_frames(stream: BinaryIO) -> list[FrameDecoder]:
    file = open_dicom(stream)
    return [partial(_decode_frame, file, frame) for frame in range(file.frame_count)]


def _decode_frame(file: DicomFile, frame: int) -> DecodedFilm:
    tags = _frame_tags(file.tags, frame)
    levels = _levels(file.samples(frame), tags)
    # A linear rescale keeps the order of levels, so only its direction is applied to them.
    slope = _number(tags, "RescaleSlope") or 1.0
    # MONOCHROME1 and INVERSE describe one inversion, not two.
    shown_inverted = (
        tags.PhotometricInterpretation == "MONOCHROME1"
        or tags.get("PresentationLUTShape") == "INVERSE"
    )
    flip = shown_inverted != (slope < 0)
    window = _window(tags, levels, slope)
    mm_per_px, scale_source = _scale(tags)
    thickness_mm = _number(tags, "MaterialThickness")
    return DecodedFilm(
        np.ascontiguousarray(invert(levels.pixels, levels.bit_depth) if flip else levels.pixels),
        levels.bit_depth,
        mm_per_px,
        scale_source,
        tag_polarity=_polarity(tags, flip),
        tag_window=window.flipped(levels.bit_depth) if window and flip else window,
        # DICONDE keeps the component's id and name in the patient's tags.
        component_id=str(tags.get("PatientID") or tags.get("PatientName") or "").strip(),
        thickness_mm=thickness_mm if thickness_mm and thickness_mm > 0 else None,
    )


def _frame_tags(file_tags: Dataset, frame: int) -> Dataset:
    """Enhanced multi-frame files keep spacing, rescale and window in groups of their own."""
    tags = file_tags[:]
    shared = file_tags.get("SharedFunctionalGroupsSequence") or []
    own = file_tags.get("PerFrameFunctionalGroupsSequence") or []
    for groups in (*shared[:1], *own[frame : frame + 1]):
        for keyword in _FRAME_GROUPS:
            for group in groups.get(keyword) or []:
                tags.update(group)
    return tags


def _levels(samples: NDArray[Any], tags: Dataset) -> Levels:
    grey = to_grey(samples)
    if tags.PhotometricInterpretation == "PALETTE COLOR":
        palette = apply_color_lut(np.arange(int(grey.max()) + 1, dtype=grey.dtype), tags)
        return look_up_palette(grey, palette[:, :3].astype(np.uint16))
    if tags.get("ModalityLUTSequence"):
        bits = tags.ModalityLUTSequence[0].LUTDescriptor[2]
        return fit_levels(apply_modality_lut(grey, tags), bits)
    return fit_levels(grey, tags.BitsStored)


def _window(tags: Dataset, levels: Levels, slope: float) -> Window | None:
    centre, width = _number(tags, "WindowCenter"), _number(tags, "WindowWidth")
    if centre is None or not width:
        return None
    ends = np.array([centre - width / 2, centre + width / 2])
    stored = (ends - (_number(tags, "RescaleIntercept") or 0.0)) / slope
    low, high = np.sort((stored - levels.origin) * levels.gain).clip(0, 2**levels.bit_depth - 1)
    return Window(round(low), round(high)) if high - low > 1 else None


def _scale(tags: Dataset) -> tuple[float | None, str]:
    for keyword, source in _SPACING_TAGS.items():
        spacing = _numbers(tags, keyword)
        # Exactly 1 mm is what converters write when they know no spacing.
        if spacing and spacing[0] != 1 and (mm := square_pixel_mm(spacing[0], spacing[-1])):
            return mm, source
    return None, ""


def _polarity(tags: Dataset, flipped: bool) -> Polarity | None:
    """A sign of +1 means that stored values rise with radiation, so with less metal."""
    sign = _number(tags, "PixelIntensityRelationshipSign")
    if sign not in (1, -1):
        return None
    return "inverted" if (sign == 1) != flipped else "film"


def _numbers(tags: Dataset, keyword: str) -> list[float]:
    """Empty if the tag is missing or holds no numbers: that is no reason to refuse a film."""
    try:
        value = tags.get(keyword)
        numbers = [float(item) for item in (value if isinstance(value, MultiValue) else [value])]
    except (TypeError, ValueError):
        return []
    return numbers if all(map(math.isfinite, numbers)) else []


def _number(tags: Dataset, keyword: str) -> float | None:
    return next(iter(_numbers(tags, keyword)), None)
