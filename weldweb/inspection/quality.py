"""Whether a film is good enough to accept a weld on."""

from collections.abc import Iterator

from pipeline.errors import InputError
from weldweb.inspection.models import WireStandard
from weldweb.inspection.records import Header, Quality

LAST_WIRE = {WireStandard.ISO: 19, WireStandard.ASTM: 21}


def check_quality(quality: Quality) -> None:
    standard = WireStandard(quality.wire_standard)
    if max(quality.wire_required or 0, quality.wire_seen or 0) > LAST_WIRE[standard]:
        raise InputError(f"The wires of {standard.label} go from 1 to {LAST_WIRE[standard]}.")


def faults_of(quality: Quality, header: Header) -> Iterator[str]:
    required, seen = quality.wire_required, quality.wire_seen
    if seen == 0:
        yield "No wire is seen."
    elif required and seen is None:
        yield f"Wire {required} is required, and the wire seen is not recorded."
    elif required and seen and _is_thicker(seen, required, quality.wire_standard):
        yield f"Wire {required} is required, and only the thicker wire {seen} is seen."
    densities = [each for each in (quality.density, quality.highest_density) if each is not None]
    if densities and header.least_density and min(densities) < header.least_density:
        yield f"The density {min(densities):g} is below {header.least_density:g}."
    if densities and header.most_density and max(densities) > header.most_density:
        yield f"The density {max(densities):g} is above {header.most_density:g}."
    if quality.snr is not None and header.least_snr and quality.snr < header.least_snr:
        yield f"The signal-to-noise ratio {quality.snr:g} is below {header.least_snr:g}."
    if quality.is_covered is False:
        yield "It doesn't cover its length of the weld."
    if quality.fault:
        yield quality.fault


def _is_thicker(wire: int, other: int, standard: str) -> bool:
    """ISO numbers its wires from the thickest, and ASTM from the thinnest."""
    return wire < other if standard == WireStandard.ISO else wire > other


def unrecorded(quality: Quality) -> list[str]:
    measures = quality.density, quality.highest_density, quality.snr
    is_missing = {
        "wires": quality.wire_required is None or quality.wire_seen is None,
        "density or signal-to-noise": all(each is None for each in measures),
        "coverage": quality.is_covered is None,
    }
    return [name for name, missing in is_missing.items() if missing]
