import io

import cv2
import numpy as np
import pytest
import tifffile
from pydicom import Dataset, FileMetaDataset, uid
from pydicom.encaps import encapsulate


@pytest.fixture
def picture():
    """12-bit levels with no symmetry, so that any turn, flip or cut shows."""
    return np.random.default_rng(0).integers(0, 4096, (40, 56), dtype=np.uint16)


@pytest.fixture
def tiff():
    def write(pixels, **options):
        file = io.BytesIO()
        tifffile.imwrite(file, pixels, **options)
        return file

    return write


@pytest.fixture
def dicom():
    """Writes one or more grey frames, compressed by `codec` if one is given."""

    def write(pixels, syntax=uid.ExplicitVRLittleEndian, codec=None, bare=False, **tags):
        frames = pixels.reshape(-1, *pixels.shape[-2:])
        data = Dataset()
        data.SOPClassUID = uid.DigitalXRayImageStorageForPresentation
        data.SOPInstanceUID = "1.2.3"
        data.NumberOfFrames, data.Rows, data.Columns = frames.shape
        data.SamplesPerPixel = 1
        data.PhotometricInterpretation = "MONOCHROME2"
        data.BitsAllocated = data.BitsStored = 8 * pixels.itemsize
        data.PixelRepresentation = int(pixels.dtype.kind == "i")
        if codec:
            data.PixelData = encapsulate([bytes(codec(frame)) for frame in frames], has_bot=False)
        elif pixels.dtype.kind == "f":
            data.FloatPixelData = pixels.tobytes()
        else:
            data.PixelData = pixels.tobytes()
        data.update(tags)
        file = io.BytesIO()
        if bare:
            data.save_as(file, implicit_vr=True)
        else:
            data.file_meta = FileMetaDataset()
            data.file_meta.TransferSyntaxUID = syntax
            data.save_as(file, enforce_file_format=True)
        return file

    return write


@pytest.fixture
def radiograph():
    """An 8-bit plate in film polarity, with beads 80 px wide through the middle at some angles."""

    def expose(*angles_deg, offset_px=0, sag_px=0, letters=False):
        y, x = np.mgrid[-300:300, -450:450].astype(np.float32)
        levels = 70 + x / 40
        for angle in np.radians(angles_deg):
            across = y * np.cos(angle) - x * np.sin(angle) - sag_px * (x / 450) ** 2
            for offset in {offset_px, -offset_px}:
                bead = np.sqrt((1 - ((across - offset) / 40) ** 2).clip(0))
                levels = np.maximum(levels, 70 + x / 40 + 80 * bead)
        if letters:
            lead = np.zeros(levels.shape, np.uint8)
            cv2.putText(lead, "H25 FE", (330, 90), cv2.FONT_HERSHEY_SIMPLEX, 2, 130, 5)
            levels = levels + lead
        grain = np.random.default_rng(1).normal(0, 3, levels.shape)
        return (cv2.GaussianBlur(levels, (0, 0), 1.2) + grain).astype(np.uint8)

    return expose
