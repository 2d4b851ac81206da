"""A YOLO dataset's data.yaml: its classes, and where the pictures of each split are."""

import math
import re
from typing import Any, NamedTuple

import yaml

from pipeline.errors import InputError
from pipeline.formats.attributes import unused_in
from pipeline.formats.class_lists import MAX_LIST_BYTES, ClassList
from pipeline.formats.class_names import MAX_CLASSES, checked_names
from pipeline.formats.dataset import SPLIT_NAMES, LineError, Split
from pipeline.formats.sources import SourceFile
from pipeline.text import fold

MANIFEST_SUFFIXES = {".yaml", ".yml"}
MAX_PATHS = 1000
MAX_PATH_LENGTH = 1000
LEFT_OUT = "left_out"
"""Under this key, which trainers pass over, exports list the films that are not for training."""
KEYS = {"names", "nc", "path", "kpt_shape", LEFT_OUT, *SPLIT_NAMES}


class Manifest(NamedTuple):
    class_list: ClassList
    paths: dict[str, set[Split]]
    """Folders of pictures, or text files that list pictures."""
    unused: set[str]


def is_manifest(file: SourceFile) -> bool:
    """Told from its text, so that a broken one is still known for what it is."""
    if file.suffix not in MANIFEST_SUFFIXES:
        return False
    words = set(re.findall(rb"(\w+)['\"]?[ \t]*:|\w+", file.head(MAX_LIST_BYTES).lower()))
    return fold(file.path.stem) == "data" or b"names" in words or {b"nc", b"train"} <= words


def read_manifest(file: SourceFile) -> Manifest:
    try:
        # The base loader builds nothing but text, so a class called `no` or `010` keeps its name.
        content = yaml.load(file.text(MAX_LIST_BYTES), Loader=yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise LineError(line, f"It is not valid YAML: {error.problem}.") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError("It is not valid YAML.") from error
    entries = {fold(key): content[key] for key in content} if isinstance(content, dict) else {}
    base, paths = "".join(_texts(entries, "path")), dict[str, set[Split]]()
    for key in (*SPLIT_NAMES, LEFT_OUT):
        for path in _texts(entries, key):
            splits = paths.setdefault(f"{base}/{path}" if base else path, set())
            if key != LEFT_OUT:
                splits.add(SPLIT_NAMES[key])
    class_list = ClassList(
        file.path,
        {name: {} for name in _class_names(entries)},
        only_counts="names" not in entries,
        keypoint_values=math.prod(_counts(entries, "kpt_shape") or [0]),
    )
    return Manifest(class_list, paths, unused_in(entries, KEYS))


def _texts(entries: dict[str, Any], key: str) -> list[str]:
    value = entries.get(key, [])
    items = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in items):
        raise InputError(f"`{key}` must be text or a list of texts.")
    # Aliases let a small file repeat a long text many times.
    if len(items) > MAX_PATHS or any(len(item) > MAX_PATH_LENGTH for item in items):
        raise InputError(
            f"`{key}` is past the limit of {MAX_PATHS:,} entries of {MAX_PATH_LENGTH:,} characters."
        )
    return [item.strip() for item in items if item.strip() not in ("", "null", "~")]


def _counts(entries: dict[str, Any], key: str) -> list[int]:
    texts = _texts(entries, key)
    if not all(re.fullmatch("[0-9]{1,4}", text) for text in texts):
        raise InputError(f"`{key}` must be given in whole numbers.")
    return [int(text) for text in texts]


def _class_names(entries: dict[str, Any]) -> list[str]:
    count = min(sum(_counts(entries, "nc")), MAX_CLASSES + 1)
    names = entries.get("names", [str(index) for index in range(count)] or None)
    if isinstance(names, dict):
        if set(names) != {str(index) for index in range(len(names))}:
            raise InputError("`names` must number the classes from 0, without gaps.")
        names = [names[str(index)] for index in range(len(names))]
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise InputError("`names` must list the classes.")
    if count and count != len(names):
        raise InputError(f"`nc` is {count}, but `names` lists {len(names)} classes.")
    return checked_names(names)
