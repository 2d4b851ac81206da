"""A hash of a plug-in's code, since its author edits it without raising the package's version."""

import ast
import hashlib
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.machinery import EXTENSION_SUFFIXES, PathFinder
from importlib.metadata import Distribution, EntryPoint
from pathlib import Path


def code_digest(entry: EntryPoint) -> str:
    """Of the loaded entry point's top module or package, and those of its own that it imports."""
    parts = entry.module.split(".")
    enclosing = (sys.modules[".".join(parts[: count + 1])] for count in range(len(parts)))
    # A namespace package has no file, and holds other people's code too.
    top = Path(next(file for each in enclosing if (file := getattr(each, "__file__", None))))
    folder = top.parents[1] if top.stem == "__init__" else top.parent
    installed = _installed_files(entry.dist)
    # An editable install lists none of its code, which has a folder to itself.
    is_editable = bool(installed) and top.resolve() not in installed

    digest, tops = hashlib.sha256(), [top]
    for file in (file for each in tops for file in _files_of(each)):
        digest.update(code := file.read_bytes().replace(b"\r\n", b"\n"))
        for name in _imported_names(code) if file.suffix == ".py" else ():
            for other in _tops_named(name, folder):
                if other not in tops and (is_editable or other.resolve() in installed):
                    tops.append(other)
    return digest.hexdigest()[:8]


def _installed_files(package: Distribution | None) -> set[Path]:
    return {Path(file.locate()).resolve() for file in (package and package.files) or ()}


def _files_of(top: Path) -> Iterator[Path]:
    for file in sorted(top.parent.rglob("*")) if top.stem == "__init__" else [top]:
        is_hidden = any(part.startswith(".") for part in file.relative_to(top.parent).parts)
        if file.name.endswith((".py", *EXTENSION_SUFFIXES)) and not is_hidden and file.is_file():
            yield file


def _imported_names(code: bytes) -> Iterator[str]:
    """Read from the source, as a function may import a module only when it runs."""
    with suppress(SyntaxError, ValueError):  # Nothing can import such a file.
        for node in ast.walk(ast.parse(code)):
            if isinstance(node, ast.Import):
                yield from (each.name.partition(".")[0] for each in node.names)
            elif isinstance(node, ast.ImportFrom):
                names = [node.module] if node.module else [each.name for each in node.names]
                yield from (name.partition(".")[0] for name in names)


def _tops_named(name: str, folder: Path) -> list[Path]:
    """The module or package of that name, or the modules in a folder that has no `__init__`."""
    spec = PathFinder.find_spec(name, [str(folder)])
    if spec and spec.origin:
        return [Path(spec.origin)]
    return sorted((folder / name).rglob("*.py"))
