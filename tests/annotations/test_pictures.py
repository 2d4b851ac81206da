import io

import imagecodecs
import numpy as np
import pytest

from annotations.pictures import decode_film, hash_of_pixels
from pipeline.films import decode
from tests.support.films import small_film, with_exif
from tests.support.site import import_files


@pytest.mark.parametrize("orientation", [3, 5, 6, 8])
def test_a_deep_jpeg_that_was_stored_unturned_stays_under_its_labels(project, orientation):
    plain = imagecodecs.jpeg8_encode(small_film(0).pixels, bitspersample=12)
    unturned = decode(io.BytesIO(plain))
    import_files(project, {"a.jpg": with_exif(plain, {274: orientation})})
    assert not np.array_equal(decode_film(project.films.get()).pixels, unturned.pixels)
    project.films.update(pixel_sha256=hash_of_pixels(unturned))
    np.testing.assert_array_equal(decode_film(project.films.get()).pixels, unturned.pixels)
