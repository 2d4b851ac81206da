"""Which kinds of defect the segmenter outlines, and the classes that indications have."""

from collections.abc import Sequence

from pipeline.kinds import class_for, kinds_named

OUTLINED_KINDS = (
    *("pore", "slag", "longitudinal_crack", "transverse_crack", "lack_of_fusion"),
    *("incomplete_penetration", "undercut", "root_concavity", "tungsten"),
)
UNOUTLINED_KINDS = {"excess_penetration", "overlap", "misalignment", "arc_strike", "spatter"}


def is_unoutlined(class_name: str) -> bool:
    """Whether the segmenter has never learnt it, so that its silence says nothing."""
    return not UNOUTLINED_KINDS.isdisjoint(kinds_named(class_name))


def indication_classes(class_names: Sequence[str]) -> list[str]:
    """The model's own, and after them the segmenter's kinds that none of them fits."""
    return [
        *class_names,
        *(kind for kind in OUTLINED_KINDS if class_for(kind, class_names) is None),
    ]
