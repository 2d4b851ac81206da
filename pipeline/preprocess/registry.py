"""Finds the methods: one in each module of `methods`, and those that installed packages name.

A process loads each plug-in once, when it first needs it, so its version describes the code that
runs whatever happens to the files later.
"""

import pkgutil
import re
import traceback
from dataclasses import replace
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points

from pipeline.preprocess import methods
from pipeline.preprocess.code_digest import code_digest
from pipeline.preprocess.method import Method, RecipeError

GROUP = "weldweb.recipes"
NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,39}")
NAME_RULE = "A recipe's name has up to 40 small letters, digits, dots and dashes."
FIRST_METHODS = ("raw", "clahe", "typical", "proposed", "proposed-algorithm1", "residual")
"""Those of version 0.1.0, in the order in which they are listed."""


def _built_in() -> dict[str, Method]:
    found = {}
    for module in pkgutil.iter_modules(methods.__path__):
        function = getattr(import_module(f"{methods.__name__}.{module.name}"), module.name)
        name = module.name.replace("_", "-")
        found[name] = Method.of(name, function)
    return {name: found[name] for name in FIRST_METHODS} | found


BUILT_IN = _built_in()
RESERVED_NAMES = {*BUILT_IN, "default", "film", "decoded", "originals"}
"""The last four name other pictures in commands and addresses."""


def method_named(name: str) -> Method | None:
    """None if nothing has that name. A plug-in that can't be used raises `RecipeError`."""
    if name in BUILT_IN or name not in _entry_points():
        return BUILT_IN.get(name)
    loaded = _load(name)
    if isinstance(loaded, str):
        raise RecipeError(loaded)
    return loaded


def installed_methods() -> dict[str, Method]:
    """All that can be used, the built-in ones first."""
    loaded = {name: _load(name) for name in _entry_points()}
    return BUILT_IN | {name: each for name, each in loaded.items() if isinstance(each, Method)}


def plugin_problems() -> dict[str, str]:
    """Why each of the other plug-ins can't."""
    return {name: each for name in _entry_points() if isinstance(each := _load(name), str)}


def failure_in_words(error: BaseException, module: str) -> str:
    """Names the last line that ran in the module's package, which is where its author will look."""
    package, place = module.partition(".")[0], ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        if (name := frame.f_globals.get("__name__", "")).partition(".")[0] == package:
            place = f" ({name}, line {line})"
    message = " ".join(str(error).split())[:300].rstrip(".")
    return f"{type(error).__name__}{': ' if message else ''}{message}{place}"


@cache
def _entry_points() -> dict[str, list[EntryPoint]]:
    named: dict[str, list[EntryPoint]] = {}
    for entry in sorted(entry_points(group=GROUP), key=lambda each: (each.name, _package(each))):
        named.setdefault(entry.name, []).append(entry)
    return named


def _package(entry: EntryPoint) -> str:
    return entry.dist.name if entry.dist else entry.module


@cache
def _load(name: str) -> Method | str:
    """The plug-in, or why it can't be used."""
    entry, *rivals = _entry_points()[name]
    refusal = f"The recipe {name!r} of {' and '.join(map(_package, [entry, *rivals]))} is not used"
    if name in RESERVED_NAMES:
        return f"{refusal}, as weldweb has that name already. Give it another."
    if not NAME.fullmatch(name):
        return f"{refusal}. {NAME_RULE}"
    if rivals:
        return f"{refusal}, as only one package may have that name. Uninstall or rename the rest."
    try:
        function = entry.load()
    except (Exception, SystemExit) as error:
        return f"{refusal}, as importing it failed: {failure_in_words(error, entry.module)}."
    try:
        method = Method.of(name, function)
        return replace(method, version=f"{_package(entry)} {_version(entry, method)}")
    except Exception as error:
        return f"{refusal}: {error}."


def _version(entry: EntryPoint, method: Method) -> str:
    if method.traits.version is not None:
        return f"recipe {method.traits.version}"
    return f"{entry.dist.version if entry.dist else ''} ({code_digest(entry)})"
