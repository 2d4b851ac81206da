import io

import numpy as np
import pytest
import tifffile

from pipeline.errors import InputError
from pipeline.films import decode, frame_count


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"byteorder": ">"},
        {"bigtiff": True},
        {"compression": "lzw", "predictor": True},
        {"compression": "zlib", "tile": (16, 16)},
        {"compression": "packbits", "rowsperstrip": 7},
        {"compression": "zstd"},
        {"compression": "jpeg2000", "compressionargs": {"reversible": True}},
        {"bitspersample": 12},
    ],
    ids=str,
)
def test_every_layout_gives_the_same_pixels(picture, tiff, options):
    film = decode(tiff(picture, **options))
    assert film.bit_depth == options.get("bitspersample", 16)
    assert film.pixels.dtype == np.uint16
    np.testing.assert_array_equal(film.pixels, picture)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_white_is_zero_is_applied_at_any_depth(picture, tiff, dtype):
    shown = picture.astype(dtype)
    np.testing.assert_array_equal(decode(tiff(~shown, photometric="miniswhite")).pixels, shown)


def test_orientation_6(picture, tiff):
    file = tiff(np.rot90(picture), extratags=[(274, "H", 1, 6)])
    np.testing.assert_array_equal(decode(file).pixels, picture)


@pytest.mark.parametrize(("layout", "axis"), [("contig", 2), ("separate", 0)])
@pytest.mark.parametrize("dtype", [np.uint16, np.float32])
def test_grey_stored_as_rgb(picture, tiff, layout, axis, dtype):
    file = tiff(np.stack([picture] * 3, axis).astype(dtype), photometric="rgb", planarconfig=layout)
    np.testing.assert_array_equal(decode(file).pixels, picture)


def test_jpeg_compressed_colour(tiff):
    red = np.full((32, 32, 3), (200, 0, 0), np.uint8)
    np.testing.assert_allclose(decode(tiff(red, compression="jpeg")).pixels, 60, atol=1)


def test_cmyk_is_refused_by_name(tiff):
    with pytest.raises(InputError, match="CMYK"):
        decode(tiff(np.zeros((8, 8, 4), np.uint8), photometric="separated"))


def test_signed_values_keep_their_steps(picture, tiff):
    film = decode(tiff(picture.astype(np.int16) - 2000))
    np.testing.assert_array_equal(film.pixels, picture + 30768)


@pytest.mark.parametrize("dtype", [np.int32, np.uint32, np.float32, np.float64])
def test_wide_whole_numbers_are_kept_if_they_fit(picture, tiff, dtype):
    np.testing.assert_array_equal(decode(tiff(picture.astype(dtype))).pixels, picture)
    raised = decode(tiff(picture.astype(dtype) + 100_000))
    np.testing.assert_array_equal(raised.pixels, picture - picture.min())


def test_float_levels_stay_apart_despite_dead_pixels(picture, tiff):
    values = (picture / 4095).astype(np.float32)
    values[0, :3] = np.nan, np.inf, 1e30
    pixels = decode(tiff(values)).pixels
    assert pixels[0, :3].tolist() == [0, 65535, 65535]
    ranks = [np.unique(levels[1:], return_inverse=True)[1] for levels in (pixels, picture)]
    np.testing.assert_array_equal(*ranks)


def test_pages_are_frames_and_thumbnails_are_not(picture):
    file = io.BytesIO()
    with tifffile.TiffWriter(file) as writer:
        writer.write(picture[::8, ::8])
        writer.write(picture)
        writer.write(picture[::2, ::2], subfiletype=1)
        writer.write(picture[:30] + 1)
    assert frame_count(file) == 2
    np.testing.assert_array_equal(decode(file).pixels, picture)
    np.testing.assert_array_equal(decode(file, 1).pixels, picture[:30] + 1)


def test_lost_pages_are_noticed(picture, tiff):
    data = tiff(np.stack([picture] * 5), photometric="minisblack").getvalue()
    with pytest.raises(InputError, match="truncated"):
        frame_count(io.BytesIO(data[: len(data) // 2]))


def test_too_many_pages(tiff):
    with pytest.raises(InputError, match="more frames than the limit of 1,000"):
        frame_count(tiff(np.zeros((1001, 8, 8), np.uint8)))


@pytest.mark.parametrize(
    ("resolution", "unit", "mm"),
    [
        ((72, 72), "inch", None),
        ((96, 96), "inch", None),
        ((37.8, 37.8), "centimeter", None),
        ((600, 600), "none", None),
        ((600, 300), "inch", None),
        ((127, 127), "inch", 0.2),
        ((200, 200), "centimeter", 0.05),
    ],
)
def test_scale(picture, tiff, resolution, unit, mm):
    film = decode(tiff(picture, resolution=resolution, resolutionunit=unit))
    assert film.mm_per_px == pytest.approx(mm)
    assert film.scale_source == ("resolution tag" if mm else "")


@pytest.mark.parametrize("options", [{"imagej": True}, {"imagej": True, "byteorder": ">"}, {}])
def test_a_stack_that_lists_only_its_first_frame(picture, tiff, options):
    stack = np.stack([picture + step for step in range(5)])
    file = tiff(stack, truncate=True, **options)
    assert frame_count(file) == 5
    for frame, pixels in enumerate(stack):
        np.testing.assert_array_equal(decode(file, frame).pixels, pixels)
    file.truncate(len(file.getvalue()) - 100)
    np.testing.assert_array_equal(decode(file).pixels, picture)
    with pytest.raises(InputError, match="truncated"):
        decode(file, 4)


@pytest.mark.parametrize("compression", [None, "lzw"])
def test_a_lone_frame_that_kept_the_description_of_its_stack(picture, tiff, compression):
    description = "ImageJ=1.53\nimages=5\nslices=5\n"
    file = tiff(picture, description=description, metadata=None, compression=compression)
    assert frame_count(file) == 1
    np.testing.assert_array_equal(decode(file).pixels, picture)


def test_a_stack_past_the_limit_is_refused_but_its_stored_first_frame_opens(tiff):
    file = tiff(np.ones((1001, 8, 8), np.uint8), imagej=True, truncate=True)
    with pytest.raises(InputError, match="more frames than the limit"):
        frame_count(file)
    np.testing.assert_array_equal(decode(file).pixels, np.ones((8, 8)))


@pytest.mark.parametrize(
    ("resolution", "unit", "mm"),
    [
        ((20, 20), "mm", 0.05),
        ((0.02, 0.02), "micron", 0.05),
        ((0.02, 0.02), "\\u00B5m", 0.05),
        ((20, 40), "mm", None),
        ((20, 20), "pixel", None),
    ],
)
def test_every_frame_has_the_scale_set_in_imagej(picture, tiff, resolution, unit, mm):
    stack = np.stack([picture, picture])
    file = tiff(stack, imagej=True, resolution=resolution, metadata={"unit": unit})
    assert [decode(file, frame).mm_per_px for frame in (0, 1)] == [pytest.approx(mm)] * 2
