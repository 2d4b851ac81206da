"""A weld's state. Nothing else decides it, and the columns of `Weld` only copy what is here."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import QuerySet

from annotations.models.films import READ_FIELDS
from annotations.storage.transaction_locks import lock_name
from weldweb.assistance.models import Dismissal
from weldweb.inspection.models import Decision, Inspection, Verdict, Weld, WeldState

WELDS_AT_ONCE = 500
RECORDED_FIELDS = (
    *("promotion_id", "position", "repair", "retake"),
    *("markers", "is_reversed", "quality", "marks"),
)
COPIED = ("state", "is_changed", "needed_repair")
STATE_AFTER = {
    Decision.ACCEPTED.value: WeldState.ACCEPTED,
    Decision.REJECTED.value: WeldState.AWAITING_REPAIR,
    Decision.RETAKE.value: WeldState.AWAITING_RETAKE,
}


def digest(value: Any) -> str:
    """The same in every database, though they differ in the order of keys and in spelling zero."""
    plain = json.loads(json.dumps(value), parse_int=float, parse_float=lambda n: float(n) + 0.0)
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True)
class Standing:
    weld: Weld
    inspections: list[Inspection]
    """Of its present films, which are all but those in the bin."""
    verdicts: list[Verdict]
    """Newest first."""
    dismissals: dict[int, list[tuple[str, int]]]
    """For each film, the proposals that were dismissed, and by whom."""

    @property
    def latest(self) -> Verdict | None:
        return self.verdicts[0] if self.verdicts else None

    @cached_property
    def fingerprints(self) -> dict[str, str]:
        """Verdicts store these, so any change to how they are made needs a migration."""
        return {
            str(each.film_id): digest(
                [
                    self.weld.key,
                    [getattr(each.film, name) for name in READ_FIELDS],
                    [getattr(each, name) for name in RECORDED_FIELDS],
                    sorted(self.dismissals.get(each.film_id, [])),
                ]
            )
            for each in self.inspections
        }

    @property
    def changed_criteria(self) -> list[str]:
        signed = self.latest.criteria if self.latest else {}
        return [name for name, cell in signed.items() if self.weld.columns.get(name, "") != cell]

    @property
    def is_changed(self) -> bool:
        """Whether its latest verdict was signed on anything but what is there now."""
        if self.latest is None:
            return False
        return self.latest.fingerprints != self.fingerprints or bool(self.changed_criteria)

    @property
    def state(self) -> WeldState:
        latest = self.latest
        if latest and not self.is_changed:
            return STATE_AFTER[latest.decision]
        # Taking films away lifts no rejection.
        is_unsound = latest and latest.decision != Decision.ACCEPTED
        if latest and is_unsound and self.fingerprints.items() <= latest.fingerprints.items():
            return STATE_AFTER[latest.decision]
        return WeldState.WAITING if self.inspections else WeldState.NOT_SHOT

    @property
    def needed_repair(self) -> bool | None:
        """None until it is accepted or rejected. Accepting the very same films takes that back."""
        last_on = {
            frozenset(each.fingerprints): each.decision
            for each in reversed(self.verdicts)
            if each.decision != Decision.RETAKE
        }
        if not last_on:
            return None
        return Decision.REJECTED in last_on.values() or any(i.repair for i in self.inspections)

    @property
    def is_out_of_step(self) -> bool:
        return any(getattr(self.weld, name) != getattr(self, name) for name in COPIED)


def standings(
    ids: Iterable[int], inspections: QuerySet[Inspection] | None = None
) -> Iterator[Standing]:
    """In the order given. `inspections` may say what else to load with each film."""
    ids = list(ids)
    source = Inspection.objects.all() if inspections is None else inspections
    for start in range(0, len(ids), WELDS_AT_ONCE):
        yield from _standings(ids[start : start + WELDS_AT_ONCE], source)


def _standings(ids: Sequence[int], source: QuerySet[Inspection]) -> Iterator[Standing]:
    welds = Weld.objects.in_bulk(ids)
    inspections, verdicts, dismissals = defaultdict(list), defaultdict(list), defaultdict(list)
    present = source.filter(weld__in=ids, film__binned_at=None)
    for inspection in present.select_related("film").defer("film__summary"):
        inspections[inspection.weld_id].append(inspection)
    for verdict in Verdict.objects.filter(weld__in=ids).defer("record"):
        verdicts[verdict.weld_id].append(verdict)
    dismissed = Dismissal.objects.filter(film__inspection__weld__in=ids)
    for film_id, proposal_id, author_id in dismissed.values_list("film", "proposal_id", "author"):
        dismissals[film_id].append((proposal_id, author_id))
    return (
        Standing(welds[id], inspections[id], verdicts[id], dismissals) for id in ids if id in welds
    )


def lock_welds(project_id: int) -> None:
    """Take it after the locks on the project and on films."""
    lock_name(f"welds of {project_id}")


def copy_states(ids: Iterable[int]) -> None:
    """The caller holds `lock_welds`."""
    for standing in standings(ids):
        if standing.is_out_of_step:
            copies = {name: getattr(standing, name) for name in COPIED}
            Weld.objects.filter(pk=standing.weld.pk).update(**copies)
