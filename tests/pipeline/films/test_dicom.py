import io
from functools import partial
from pathlib import Path

import imagecodecs
import numpy as np
import pydicom
import pytest
from pydicom import Dataset, uid
from pydicom.data import get_testdata_file

from pipeline.errors import InputError
from pipeline.films import Window, decode, frame_count

LOSSLESS = {
    uid.ImplicitVRLittleEndian: None,
    uid.ExplicitVRLittleEndian: None,
    uid.DeflatedExplicitVRLittleEndian: None,
    uid.JPEGLosslessSV1: partial(imagecodecs.jpeg8_encode, lossless=True, bitspersample=12),
    uid.JPEGLSLossless: imagecodecs.jpegls_encode,
    uid.JPEG2000Lossless: partial(imagecodecs.jpeg2k_encode, codecformat="j2k", reversible=True),
    uid.HTJ2KLossless: partial(imagecodecs.htj2k_encode, reversible=True),
}


def sample(name):
    return io.BytesIO(Path(get_testdata_file(name, download=False)).read_bytes())


MAGNIFICATION = "EstimatedRadiographicMagnificationFactor"


def item(**tags):
    data = Dataset()
    data.update(tags)
    return data


@pytest.mark.parametrize("syntax", LOSSLESS, ids=lambda syntax: syntax.keyword)
def test_each_frame_in_each_lossless_syntax(picture, dicom, syntax):
    frames = np.stack([picture, picture[::-1], picture // 2])
    file = dicom(frames, syntax, LOSSLESS[syntax], BitsStored=12)
    assert frame_count(file) == 3
    for index, expected in enumerate(frames):
        film = decode(file, index)
        assert film.bit_depth == 12
        np.testing.assert_array_equal(film.pixels, expected)


def test_12_bit_lossy_jpeg(picture, dicom):
    codec = partial(imagecodecs.jpeg8_encode, level=100, bitspersample=12)
    film = decode(dicom(picture, uid.JPEGExtended12Bit, codec, BitsStored=12))
    np.testing.assert_allclose(film.pixels.astype(int), picture, atol=3)


@pytest.mark.parametrize(
    "form", ["", "_RLE", "_bigendian", "_implicit", "_jp2klossless", "_jpeg_ls_lossless"]
)
def test_signed_samples_written_by_other_programs(form):
    stored = pydicom.dcmread(sample("MR_small.dcm")).pixel_array
    film = decode(sample(f"MR_small{form}.dcm"))
    np.testing.assert_array_equal(film.pixels, stored.astype(int) + 32768)


@pytest.mark.parametrize(
    "name", ["SC_rgb_rle.dcm", "SC_rgb_jpeg_gdcm.dcm", "SC_ybr_full_422_uncompressed.dcm"]
)
def test_colour_becomes_its_brightness(name):
    red, green = decode(sample(name)).pixels[[5, 25], 50]
    assert (red, green) == pytest.approx((76, 150), abs=1)


@pytest.mark.filterwarnings("ignore:Expected explicit VR")
@pytest.mark.parametrize("name", ["SC_rgb_jpeg.dcm", "SC_rgb_small_odd_big_endian.dcm"])
def test_colour_that_only_the_tags_explain(name):
    brightness = pydicom.dcmread(sample(name)).pixel_array @ [0.299, 0.587, 0.114]
    np.testing.assert_allclose(decode(sample(name)).pixels, brightness, atol=1)


def test_a_damaged_frame_does_not_cost_the_others(picture, dicom):
    def codec(frame):
        return imagecodecs.jpegls_encode(frame) if frame.any() else b"\xff\xd8 lost \xff\xd9"

    file = dicom(np.stack([picture * 0, picture]), uid.JPEGLSLossless, codec)
    np.testing.assert_array_equal(decode(file, 1).pixels, picture)
    with pytest.raises(InputError, match="damaged"):
        decode(file, 0)


@pytest.mark.parametrize(
    "tags",
    [
        {"PhotometricInterpretation": "MONOCHROME1"},
        {"PresentationLUTShape": "INVERSE"},
        {"PhotometricInterpretation": "MONOCHROME1", "PresentationLUTShape": "INVERSE"},
        {"RescaleSlope": -1, "RescaleIntercept": 4095},
    ],
)
def test_inverted_once_about_the_declared_range(picture, dicom, tags):
    film = decode(dicom(4095 - picture // 2, BitsStored=12, **tags))
    np.testing.assert_array_equal(film.pixels, picture // 2)


def test_unused_high_bits_are_dropped(picture, dicom):
    np.testing.assert_array_equal(decode(dicom(picture | 0x8000, BitsStored=12)).pixels, picture)


def test_signed_and_rescaled_values_keep_every_level_and_their_window(picture, dicom):
    tags = {"RescaleSlope": 0.5, "RescaleIntercept": 100, "WindowCenter": 100, "WindowWidth": 200}
    film = decode(dicom(picture.astype(np.int16) - 2048, BitsStored=12, **tags))
    np.testing.assert_array_equal(film.pixels, picture)
    assert film.tag_window == Window(1848, 2248)


def test_the_window_follows_monochrome1(picture, dicom):
    tags = {
        "PhotometricInterpretation": "MONOCHROME1",
        "WindowCenter": [150, 9],
        "WindowWidth": 100,
    }
    assert decode(dicom(picture, BitsStored=12, **tags)).tag_window == Window(3895, 3995)


def test_float_pixels(picture, dicom):
    np.testing.assert_array_equal(decode(dicom(picture.astype(np.float32))).pixels, picture)


def test_a_modality_table_is_applied(picture, dicom):
    table = item(LUTDescriptor=[4096, 0, 16])
    table.add_new("LUTData", "US", list(range(0, 3 * 4096, 3)))
    film = decode(dicom(picture, BitsStored=12, ModalityLUTSequence=[table]))
    np.testing.assert_array_equal(film.pixels, picture * 3)


@pytest.mark.parametrize(("sign", "polarity"), [(1, "film"), (-1, "inverted")])
def test_a_falling_table_turns_the_polarity(picture, dicom, sign, polarity):
    table = item(LUTDescriptor=[4096, 0, 16])
    table.add_new("LUTData", "OW", np.arange(4096, dtype="<u2")[::-1].tobytes())
    film = decode(dicom(picture, ModalityLUTSequence=[table], PixelIntensityRelationshipSign=sign))
    np.testing.assert_array_equal(film.pixels, 4095 - picture)
    assert film.tag_polarity == polarity


@pytest.mark.parametrize(("kind", "first_value"), [("SS", -32768), ("US", 32768)])
def test_a_table_of_signed_values(picture, dicom, kind, first_value):
    table = item()
    table.add_new("LUTDescriptor", kind, [0, first_value, 16])
    table.add_new("LUTData", "OW", np.arange(2**16, dtype="<u2").tobytes())
    signed = (picture.astype(np.int32) * 16 - 32768).astype(np.int16)
    film = decode(dicom(signed, ModalityLUTSequence=[table]))
    np.testing.assert_array_equal(film.pixels, picture * 16)


@pytest.mark.parametrize(("high_bit", "shift"), [(15, 4), (13, 2), (15, 0)])
def test_stored_bits_end_at_the_high_bit_unless_they_plainly_do_not(
    picture, dicom, high_bit, shift
):
    signed = picture.astype(np.int16) - 2048
    for samples in (picture, signed):
        film = decode(dicom(samples << shift, BitsStored=12, HighBit=high_bit))
        np.testing.assert_array_equal(film.pixels, picture)


def test_words_that_are_filled_from_the_bottom_despite_the_high_bit(picture, dicom):
    coarse, flagged = picture & 0xFF0, picture.copy()
    flagged[0] |= 0x8000
    unextended = (picture ^ 0x800).astype(np.int16)
    for samples, levels in ((coarse, coarse), (flagged, picture), (unextended, picture)):
        film = decode(dicom(samples, BitsStored=12, HighBit=15))
        np.testing.assert_array_equal(film.pixels, levels)


def test_a_palette_is_applied(picture, dicom):
    tags = {"PhotometricInterpretation": "PALETTE COLOR"}
    for colour in ("Red", "Green", "Blue"):
        tags[f"{colour}PaletteColorLookupTableDescriptor"] = [256, 0, 16]
        tags[f"{colour}PaletteColorLookupTableData"] = (np.arange(256, dtype="<u2") * 7).tobytes()
    film = decode(dicom(picture.astype(np.uint8), **tags))
    np.testing.assert_array_equal(film.pixels, picture % 256 * 7)


@pytest.mark.parametrize(
    ("photometric", "sign", "polarity"),
    [
        ("MONOCHROME2", 1, "inverted"),
        ("MONOCHROME2", -1, "film"),
        ("MONOCHROME1", 1, "film"),
        ("MONOCHROME1", -1, "inverted"),
        ("MONOCHROME1", None, None),
    ],
)
def test_polarity_describes_the_picture_as_shown(picture, dicom, photometric, sign, polarity):
    file = dicom(
        picture, PhotometricInterpretation=photometric, PixelIntensityRelationshipSign=sign
    )
    assert decode(file).tag_polarity == polarity


@pytest.mark.parametrize(
    ("tags", "scale"),
    [
        ({"ImagerPixelSpacing": [0.2, 0.2]}, (0.2, "imager pixel spacing")),
        ({"ImagerPixelSpacing": [0.2, 0.2], "PixelSpacing": [0.1, 0.1]}, (0.1, "pixel spacing")),
        (
            {"ImagerPixelSpacing": [0.2, 0.2], "PixelSpacing": [0.2, 0.2]},
            (0.2, "imager pixel spacing"),
        ),
        (
            {"ImagerPixelSpacing": [0.1] * 2, "PixelSpacing": [0.1] * 2, MAGNIFICATION: 2},
            (0.05, "imager pixel spacing at 2× magnification"),
        ),
        (
            {
                "ImagerPixelSpacing": [0.2, 0.2],
                "DistanceSourceToDetector": 1000,
                "DistanceSourceToPatient": 250,
            },
            (0.05, "imager pixel spacing at 4× magnification"),
        ),
        (
            {"ImagerPixelSpacing": [0.2] * 2, "PixelSpacing": [0.1] * 2, MAGNIFICATION: 2},
            (0.1, "pixel spacing"),
        ),
        ({"ImagerPixelSpacing": [0.2, 0.2], MAGNIFICATION: 0}, (0.2, "imager pixel spacing")),
        ({"PixelSpacing": [0.1, 0.1]}, (0.1, "uncalibrated pixel spacing")),
        (
            {"PixelSpacing": [0.1, 0.1], "PixelSpacingCalibrationType": "FIDUCIAL"},
            (0.1, "pixel spacing"),
        ),
        ({"PixelSpacing": [0, 0]}, (None, "")),
        ({"PixelSpacing": [1, 1]}, (None, "")),
        ({"PixelSpacing": [0.1, 0.2]}, (None, "")),
    ],
)
def test_scale(picture, dicom, tags, scale):
    film = decode(dicom(picture, **tags))
    assert (film.mm_per_px, film.scale_source) == scale


def test_scale_of_an_enhanced_file(picture, dicom):
    groups = [item(PixelMeasuresSequence=[item(PixelSpacing=[mm, mm])]) for mm in (0.1, 0.3)]
    file = dicom(np.stack([picture] * 2), PerFrameFunctionalGroupsSequence=groups)
    assert [decode(file, frame).mm_per_px for frame in (0, 1)] == [0.1, 0.3]


def test_component_and_thickness(picture, dicom):
    tags = {"SpecificCharacterSet": "ISO_IR 192", "PatientID": "焊缝 7", "MaterialThickness": 12.5}
    film = decode(dicom(picture, **tags))
    assert (film.component_id, film.thickness_mm) == ("焊缝 7", 12.5)


@pytest.mark.parametrize(
    ("tags", "cause"),
    [
        ({"Rows": 60_000, "Columns": 60_000}, "250 megapixels"),
        ({"NumberOfFrames": 5000}, "more frames than the limit"),
        ({"NumberOfFrames": 2}, "truncated"),
    ],
)
def test_refused_from_the_header(picture, dicom, tags, cause):
    with pytest.raises(InputError, match=cause):
        frame_count(dicom(picture, **tags))


@pytest.mark.parametrize("syntax", [uid.JPEGLSLossless, uid.JPEG2000Lossless, uid.JPEGLosslessSV1])
def test_a_picture_larger_than_declared_is_refused(picture, dicom, syntax):
    with pytest.raises(InputError, match="damaged"):
        decode(dicom(picture, syntax, LOSSLESS[syntax], Rows=8))


def test_files_without_a_usable_picture_say_why(picture, dicom):
    with pytest.raises(InputError, match="holds no picture"):
        decode(sample("rtplan.dcm"))
    with pytest.raises(InputError, match=r"MPEG2.*isn't supported"):
        decode(dicom(picture, uid.MPEG2MPML, bytes))
