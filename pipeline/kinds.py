"""The kinds of weld defect, and how a class of a project or a model is known to be one."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pipeline.text import fold


class Kind(NamedTuple):
    polarity: str
    iso_number: str
    """Of ISO 6520-1."""
    pattern: str
    """What the English name of a class for it would hold."""
    seriousness: float
    """From 0 to 1."""

    @property
    def is_planar(self) -> bool:
        """Cracks, and lack of fusion or penetration. They are the dangerous ones."""
        return self.iso_number.startswith(("1", "4"))


KINDS = {
    "pore": Kind("black", "2011", r"^(?!.*cluster).*(pore|poros|(air|blow|gas) ?hole|bubble)", 0.2),
    "slag": Kind("black", "301", r"slag", 0.4),
    "longitudinal_crack": Kind("black", "101", r"^(?!.*(trans|crater)).*crack", 1),
    "transverse_crack": Kind("black", "102", r"^(?!.*(long|crater)).*crack", 1),
    "lack_of_fusion": Kind("black", "401", r"(?<!dif)(?<!con)fusion|(un|non ?)fused|\blof\b", 1),
    "incomplete_penetration": Kind(
        "black", "402", r"^(?!.*(excess|over|full|heavy)).*penetration|\blop\b", 1
    ),
    "undercut": Kind("black", "501", r"under ?cut|\bbite", 0.2),
    "root_concavity": Kind("black", "515", r"concav|suck ?back", 0.3),
    "tungsten": Kind("white", "3041", r"tungsten", 0.3),
    "clustered_porosity": Kind("black", "2013", r"cluster|porosity", 0.3),
    "excess_penetration": Kind("white", "504", r"(excess|over|heavy).*penetration|icicle", 0.2),
    "crater_crack": Kind("black", "104", r"crater.*crack|crack.*crater", 1),
    "overlap": Kind("white", "506", r"overlap", 0.2),
    "misalignment": Kind("black", "507", r"misalign", 0.2),
    "arc_strike": Kind("black", "601", r"arc strike|(stray|broken) arc", 0.2),
    "spatter": Kind("white", "602", r"spatter", 0.2),
}


def words_of(name: str) -> str:
    return re.sub(r"[\W_]+", " ", fold(name)).strip()


def kinds_named(class_name: str) -> list[str]:
    """Those that a class of this name stands for. "Crack" stands for two."""
    words = words_of(class_name)
    return [name for name, kind in KINDS.items() if re.search(kind.pattern, words)]


def is_planar(class_name: str) -> bool:
    return any(KINDS[kind].is_planar for kind in kinds_named(class_name))


def class_for(kind: str, class_names: Sequence[str], iso_numbers: Sequence[str] = ()) -> int | None:
    """The first class with the kind's number, its name or its group's number, such as 100.

    Failing those, the first that is named for its colour, or for any defect.
    """
    own, words = KINDS[kind], [words_of(name) for name in class_names]
    colour = "black|dark" if own.polarity == "black" else "white|bright|light"
    ways = [
        (f"^{own.iso_number}$", iso_numbers),
        (own.pattern, words),
        (f"^({own.iso_number[:3]}|{own.iso_number[0]}00)$", iso_numbers),
        (rf"^({colour})( defects?)?$", words),
        (r"^(defect|flaw|indication)s?$", words),
    ]
    fitting = (i for way, texts in ways for i, text in enumerate(texts) if re.search(way, text))
    return next(fitting, None)
