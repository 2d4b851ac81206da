"""Words that are said of a film as a whole, and whether its boxes bear them out."""

from collections.abc import Mapping, Sequence
from typing import Any

from pipeline.formats.attributes import says_something
from pipeline.formats.places import words_of

SOUND = {"clean", "sound", "none", "no defect", "no defects", "defect free", "nsd", "background"}
PASSED = {"ok", "good", "normal", "pass", "passed", "accept", "accepted", "acceptable"}
FAILED = {"reject", "rejected", "rej", "fail", "failed", "unacceptable", "ng", "nok", "bad"}
DEFECTS = {
    *("defect", "defective", "flaw", "indication", "crack", "cracked", "pore", "porosity", "slag"),
    *("inclusion", "undercut", "lof", "lop", "lack", "incomplete", "cavity", "wormhole", "spatter"),
}
OUTLINES = {"polygon", "segmentation", "points", "bbox", "boxes"}
NEGATIONS = {"no", "not", "non", "without", "free"}
NO = {"no", "n", "false", "0"}
MAX_REMARK_LENGTH = 300


def _words(text: str) -> set[str]:
    words = words_of(text[:MAX_REMARK_LENGTH])
    return {*words, *(word.removesuffix("s") for word in words)}


def says(remark: str, phrases: set[str]) -> bool:
    return " ".join(words_of(remark[:MAX_REMARK_LENGTH])) in phrases


def tells_of_defect(text: str) -> bool:
    words = _words(text)
    return bool(words & (PASSED if words & NEGATIONS else FAILED | DEFECTS | {"repair"}))


def remarks_in(fields: Mapping[str, Any]) -> list[str]:
    """Those of a film's further fields that speak of a defect, by their name or their value."""
    remarks = []
    for name, value in fields.items():
        text, named = str(value).strip(), _words(name)
        is_denial = named & PASSED and says(text, NO)
        is_listed = named & (DEFECTS | FAILED | OUTLINES) and says_something(value)
        if is_denial or (is_listed and not says(text, SOUND | PASSED)):
            remarks.append(f"{name}: {text}")
        # A path may lead through a folder that is named after a defect.
        elif tells_of_defect(text) and not {"/", "\\"} & set(text[:MAX_REMARK_LENGTH]):
            remarks.append(text)
    return remarks


def contradicting(remarks: Sequence[str], has_boxes: bool) -> list[str]:
    """A film with no box is clean only if its remarks are known to mean that."""
    if has_boxes:
        return [remark for remark in remarks if says(remark, SOUND)]
    if any(says(remark, SOUND) for remark in remarks):
        return list(filter(tells_of_defect, remarks))
    return [remark for remark in remarks if not says(remark, PASSED)]
