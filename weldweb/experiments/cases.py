"""The hits, misses and false calls behind an evaluation's figures."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from annotations.labels.saving import defects_in
from pipeline.boxes import Box, as_array, iou
from pipeline.errors import InputError
from pipeline.metrics import Case, FilmOutcomes
from weldweb.experiments.analysis import Analysis, Seen

BACKGROUND = -1
LEAST_SUSPECT_SCORE = 0.2
# A model misses things for many reasons, so its silence counts for less than its objection.
UNSEEN_WEIGHT = 0.3
LOOSE_BOX_IOU = 0.3


def _described(
    analysis: Analysis, seen: Seen, outcomes: FilmOutcomes, case: Case
) -> dict[str, Any]:
    labels, detections, _ = outcomes.film
    label = None if case.label is None else labels[case.label]
    found = None if case.detection is None else detections[case.detection]
    if found:
        # An outside model's box may pass the film's edge, where a crop ends.
        film = Box(0, 0, seen.entry.film.width, seen.entry.film.height)
        found = found._replace(box=found.box.clipped(film) or found.box)
    described: dict[str, Any] = {
        "entry": seen.entry,
        "label": None,
        "detection": found
        and {**found.box._asdict(), "class_index": found.class_index, "score": found.score},
        "truth": label.class_index if label else BACKGROUND,
        "predicted": found.class_index if found else BACKGROUND,
    }
    if label and case.label is not None:
        described["label"] = label.box._asdict() | {
            "id": defects_in(seen.entry.revision.boxes)[case.label]["id"],
            "class_index": label.class_index,
            "level": seen.levels[case.label],
            "size_step": analysis.size_step_of(seen, case.label),
        }
    return described


def _cases(analysis: Analysis, rule: str, threshold: float) -> Iterator[dict[str, Any]]:
    for seen in analysis.films:
        outcomes = seen.strict if rule == "strict" else seen.lenient
        for case in outcomes.strict(threshold) if rule == "strict" else outcomes.lenient(threshold):
            own = _described(analysis, seen, outcomes, case)
            if own["label"] and own["detection"]:
                is_hit = rule != "strict" or own["truth"] == own["predicted"]
                yield own | {"kind": "hit" if is_hit else "wrong_class"}
            else:
                yield own | {"kind": "miss" if own["label"] else "false_call"}


def _is_wanted(
    case: Mapping[str, Any], query: Mapping[str, Any], polarities: Sequence[str]
) -> bool:
    kind, label = query.get("kind"), case["label"] or {}
    # The wrong class misses one class and is a false call of the other.
    is_either = case["kind"] == "wrong_class" and kind != "hit"
    if kind and kind != case["kind"] and not is_either:
        return False
    side = "predicted" if kind == "false_call" or not label else "truth"
    wanted = {**case, **label, "class_index": case[side], "polarity": polarities[case[side]]}
    keys = ("truth", "predicted", "class_index", "polarity", "level", "size_step")
    return all(wanted.get(key) == query[key] for key in keys if key in query)


def find_cases(
    analysis: Analysis, query: Mapping[str, Any], other: Analysis | None = None
) -> list[dict[str, Any]]:
    """Most confident first. With `other`, only labels that this one hit and the other didn't."""
    rule = query["rule"]
    threshold = query.get("threshold", analysis.usual_threshold)
    polarities = analysis.evaluation.snapshot.class_polarities
    cases = [c for c in _cases(analysis, rule, threshold) if _is_wanted(c, query, polarities)]
    if other:
        if [s.entry.pk for s in other.films] != [s.entry.pk for s in analysis.films]:
            raise InputError("These two were not scored on the same films.")
        theirs = _cases(other, rule, query.get("other_threshold", other.usual_threshold))
        hit = {(case["entry"].pk, case["label"]["id"]) for case in theirs if case["kind"] == "hit"}
        cases = [
            c for c in cases if c["kind"] == "hit" and (c["entry"].pk, c["label"]["id"]) not in hit
        ]
    return sorted(cases, key=lambda case: -(case["detection"] or {}).get("score", 0))


def _fits_any(box: Box, others: Iterable[Box]) -> bool:
    return bool((iou(as_array([box]), as_array(others)) >= LOOSE_BOX_IOU).any())


def find_suspects(analysis: Analysis) -> list[dict[str, Any]]:
    """Likely label mistakes: where the model is surest that the labels are wrong comes first."""
    suspects = []
    for seen in analysis.films:
        labels, detections, _ = seen.lenient.film
        for case in seen.lenient.lenient(0):
            own = _described(analysis, seen, seen.lenient, case)
            score = own["detection"]["score"] if own["detection"] else 0
            if case.label is None:
                kind, weight = "unlabelled", score
            elif case.detection is None:
                kind, weight = "nothing_seen", UNSEEN_WEIGHT
            else:
                label, found = labels[case.label].box, detections[case.detection].box
                # A neighbour's detection that brushes this label says nothing about it.
                if not _fits_any(found, [label]) and _fits_any(found, (o.box for o in labels)):
                    continue
                if own["truth"] != own["predicted"]:
                    kind, weight = "wrong_class", score
                else:
                    sure = (d.box for d in detections if d.score >= LEAST_SUSPECT_SCORE)
                    kind, weight = "loose_box", score * (not _fits_any(label, sure))
            if weight >= LEAST_SUSPECT_SCORE:
                suspects.append((weight, own | {"kind": kind}))
    return [case for _, case in sorted(suspects, key=lambda suspect: -suspect[0])]
