import errno
import os

import pytest

from annotations.films import pictures
from annotations.storage import caches, files
from annotations.storage.files import files_under, stored_files
from tests.support.films import noise_png
from tests.support.site import import_files
from weldweb.experiments.preprocessing import cached_picture, is_cached
from weldweb.experiments.recipes import find_recipe


@pytest.fixture
def films(project, monkeypatch):
    monkeypatch.setattr(caches, "IN_USE_SECONDS", -1)
    import_files(project, {f"{seed}.png": noise_png(seed) for seed in range(4)})
    return list(project.films.all())


def size_of(stored):
    return sum(file.size_bytes for file in stored)


def test_tiles_and_thumbnails_keep_to_their_sizes(project, settings, request):
    settings.TILE_CACHE_BYTES, settings.THUMBNAIL_CACHE_BYTES = 60_000, 1
    for film in request.getfixturevalue("films"):
        assert pictures.film_layer(film).shape == (100, 200)
        assert pictures.thumbnail(film).startswith(b"\xff\xd8")
    assert 40_000 < size_of(files_under(settings.CACHE_DIR / "tiles")) <= 60_000
    assert len(list(files_under(settings.CACHE_DIR / "thumbnails"))) == 1


def test_the_recipe_cache_drops_what_was_used_longest_ago_and_makes_it_again(films, settings):
    raw = find_recipe(films[0].project, "raw").parameters
    first = cached_picture(films[0], raw)
    second = cached_picture(films[1], raw)
    settings.RECIPE_CACHE_BYTES = 1.4 * size_of(stored_files("recipe-cache"))
    for file in stored_files("recipe-cache"):
        os.utime(settings.MEDIA_ROOT / file.name, (0, 0))
    assert is_cached(films[0], raw)
    cached_picture(films[2], raw)
    assert [is_cached(film, raw) for film in films] == [True, False, True, False]
    assert (cached_picture(films[1], raw) == second).all() and (first != second).any()


def test_what_is_in_use_is_spared(project, settings):
    settings.TILE_CACHE_BYTES = 1
    import_files(project, {f"{seed}.png": noise_png(seed) for seed in range(2)})
    assert len(list((settings.CACHE_DIR / "tiles").iterdir())) == 2


def test_on_a_nearly_full_disk_caches_give_way_and_files_are_refused(films, settings, monkeypatch):
    for module in (caches, files):
        monkeypatch.setattr(module, "RESERVED_BYTES", 2 * files.free_bytes())
    pictures.build_pyramid("another", pictures.film_pixels(films[0]))
    assert [path.name for path in (settings.CACHE_DIR / "tiles").iterdir()] == ["another"]
    with pytest.raises(OSError) as refusal:
        import_files(films[0].project, {"new.png": noise_png(9)})
    assert (refusal.value.errno, films[0].project.films.count()) == (errno.ENOSPC, 4)
