"""What a folder's path says about which films it concerns.

`images/train` and `labels/train` are one place, `train`: the other words only tell what kind of
file a folder holds.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import PurePosixPath

from pipeline.formats.dataset import SPLIT_NAMES
from pipeline.text import fold

Place = tuple[str, ...]

KIND_OF_FILE = re.compile(
    r"((jpeg|png)?image|img|picture|photo|film|scan|radiograph|png|jpe?g|tiff?|dicom"
    r"|label|ann|anno|annot|annotation|instance|xml|json|txt|yolo|voc|coco|cvat|labelme"
    r"|mask|gt|ground|truth|groundtruth|seg|segmentation(class|object)?"
    r"|zip|data|dataset|obj|cfg|config|meta|metadata|default|export|output)s?"
    r"|图片|图像|标注|标签|이미지|라벨|画像|ラベル|bilder"
)
VERSION = re.compile(r"v\d+")


def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(name))


@lru_cache(maxsize=4096)
def place_of(folder: PurePosixPath) -> Place:
    names = (
        " ".join(word for word in words_of(part) if not KIND_OF_FILE.fullmatch(word))
        for part in folder.parts
    )
    return tuple(SPLIT_NAMES.get(name, name) for name in names if name)


def lies_along(names: Iterable[str], place: Place) -> bool:
    """Whether the place has all these names, in their order."""
    rest = iter(place)
    return all(name in rest for name in names)


def are_rivals(one: Place, other: Place) -> bool:
    """Whether they name different members of a series, as weldA and weldB, or train and val, do."""
    ours, theirs = set(one) - set(other), set(other) - set(one)
    return any(_are_of_a_series(name, rival) for name in ours for rival in theirs)


def are_apart(one: PurePosixPath, other: PurePosixPath) -> bool:
    """Whether each lies in a folder that the other doesn't, as labels/north and images/south do.

    The outermost don't count, since each is whatever someone called their export or their zip.
    """
    ours, theirs = (set(place_of(PurePosixPath(*each.parts[1:]))) for each in (one, other))
    ours = {name for name in ours if not VERSION.fullmatch(name)}
    return bool(ours - set(place_of(other)) and theirs - set(place_of(one)))


def _are_of_a_series(one: str, other: str) -> bool:
    if one in SPLIT_NAMES and other in SPLIT_NAMES:
        return True
    if VERSION.fullmatch(one) or VERSION.fullmatch(other):
        return False
    if one.startswith(other) or other.startswith(one):
        return True
    first, second = (re.sub(r"\d+", "0", name) for name in (one, other))
    return len(first) == len(second) and sum(map(str.__ne__, first, second)) <= 1
