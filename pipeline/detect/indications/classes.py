"""Names what only the segmenter has found, by one of the model's classes if one fits."""

import re
from collections.abc import Sequence
from typing import NamedTuple


class Kind(NamedTuple):
    polarity: str
    iso_number: str
    """Of ISO 6520-1."""
    pattern: str
    """What the name of a class for it would hold."""
    seriousness: float
    """From 0 to 1. Planar defects are the dangerous ones."""


OUTLINED_KINDS = {
    "pore": Kind("black", "2011", r"^(?!.*cluster).*(\bpor[eo]|(air|blow|gas) ?hole|bubble)", 0.2),
    "slag": Kind("black", "301", r"slag", 0.4),
    "longitudinal_crack": Kind("black", "101", r"^(?!.*(trans|crater)).*crack", 1),
    "transverse_crack": Kind("black", "102", r"^(?!.*(long|crater)).*crack", 1),
    "lack_of_fusion": Kind("black", "401", r"fusion|unfused|\blof\b", 1),
    "incomplete_penetration": Kind("black", "402", r"^(?!.*excess).*penetration|\blop\b", 1),
    "undercut": Kind("black", "501", r"under ?cut|bite", 0.2),
    "root_concavity": Kind("black", "515", r"concav|suck ?back", 0.3),
    "tungsten": Kind("white", "3041", r"tungsten", 0.3),
}
KINDS = OUTLINED_KINDS | {
    "clustered_porosity": Kind("black", "2013", r"cluster|porosity", 0.3),
    "excess_penetration": Kind("white", "504", r"excess.*penetration|icicle", 0.2),
}
"""With those that only the starter's YOLO network finds."""
UNOUTLINED = r"spatter|overlap|misalign|excess.*penetration|icicle|arc strike|stray arc|broken arc"


def _words(name: str) -> str:
    return re.sub(r"[\W_]+", " ", name.casefold()).strip()


def is_unoutlined(class_name: str) -> bool:
    """Whether the segmenter has never learnt it, so that its silence says nothing."""
    return bool(re.search(UNOUTLINED, _words(class_name)))


def class_for(kind: str, class_names: Sequence[str]) -> int | None:
    """The first class that is named for the kind, or else for its colour, or for any defect."""
    words = [_words(name) for name in class_names]
    colour = "black|dark" if KINDS[kind].polarity == "black" else "white|bright|light"
    patterns = KINDS[kind].pattern, rf"^({colour})( defects?)?$", r"^(defect|flaw|indication)s?$"
    fitting = (i for pattern in patterns for i, own in enumerate(words) if re.search(pattern, own))
    return next(fitting, None)


def indication_classes(class_names: Sequence[str]) -> list[str]:
    """The model's own, and after them the segmenter's kinds that none of them fits."""
    return [
        *class_names,
        *(kind for kind in OUTLINED_KINDS if class_for(kind, class_names) is None),
    ]
