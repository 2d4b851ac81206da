"""Whatever happens to films, a weld is accepted only if it was last signed on what is there now."""

import pytest
from django.db import transaction
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from annotations.films.gallery import change_films
from annotations.labels.history import StaleViewError, restore
from annotations.labels.saving import revision_of
from annotations.splits.groups import separate
from pipeline.errors import InputError
from pipeline.text import fold
from tests.support.films import noise_png
from tests.support.site import box, import_files, save
from weldweb.inspection.filing import welds_out_of_step, withdraw
from weldweb.inspection.films import mark_indications, record_details
from weldweb.inspection.models import Inspection
from weldweb.inspection.register import add_weld
from weldweb.inspection.verdicts import sign
from weldweb.inspection.welds import inspected_weld

FILMS, WELDS = st.integers(0, 3), st.sampled_from(["A", "B"])


@pytest.mark.slow
def test_accepted_means_signed_on_exactly_what_is_there(project, owner, monkeypatch):
    # Drawing each report would take most of the time, and has tests of its own.
    monkeypatch.setattr("weldweb.inspection.verdicts.report_pdf", lambda *_: b"%PDF")
    import_files(project, {f"{n}.png": noise_png(n, 64, 48) for n in range(4)})
    user, reached = owner.user, set()
    for number, film in enumerate(project.films.all()):
        save(film, [])
        change_films(project, [film.pk], user.pk, weld=["A", "a", "B", ""][number], mm_per_px=1)
    welds = {name: add_weld(project, name, {}).pk for name in "AB"}

    def film_at(number):
        return project.films.get(name=f"{number}.png")

    def contents(name):
        """Read from the films themselves, and not through their weld."""
        recorded = ("position", "repair", "retake", "quality", "marks")
        return {
            film.pk: (
                (film.revision, film.is_read, film.mm_per_px),
                Inspection.objects.filter(film=film).values(*recorded).first(),
            )
            for film in project.films.filter(binned_at=None)
            if fold(film.weld) == fold(name)
        }

    class Yard(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.savepoint, self.steps_back = transaction.savepoint(), []
            self.signed, self.seen = {}, {}
            for name in welds:
                self.signs(name, "accepted")

        def teardown(self):
            transaction.savepoint_rollback(self.savepoint)

        def change(self, number, name, value):
            film = film_at(number)
            before = bool(film.binned_at) if name == "binned" else getattr(film, name)
            change_films(project, [film.pk], user.pk, **{name: value})
            self.steps_back.append(
                lambda: change_films(project, [film.pk], user.pk, **{name: before})
            )

        @rule(number=FILMS, weld=st.sampled_from(["A", "b", "C", ""]))
        def add_or_move(self, number, weld):
            self.change(number, "weld", weld)

        @rule(number=FILMS, weld=WELDS)
        def regroup(self, number, weld):
            separate(project, [film_at(number)], weld)

        @rule(number=FILMS)
        def bin_or_restore(self, number):
            self.change(number, "binned", not film_at(number).binned_at)

        @rule(number=FILMS, scale=st.sampled_from([1, 2, None]))
        def rescale(self, number, scale):
            self.change(number, "mm_per_px", scale)

        @rule(number=FILMS, is_read=st.booleans(), acceptable=st.none() | st.booleans())
        def edit(self, number, is_read, acceptable):
            film = film_at(number)
            before = film.revision
            save(film, [] if film.label_count else [box(film)], is_read=is_read)
            if film.label_count and Inspection.objects.filter(film=film).exists():
                mark_indications(film, ["a"], acceptable, film.revision, "owner")
            self.steps_back.append(lambda: restore(film, before, film_at(number).revision, user.pk))

        @rule(
            number=FILMS,
            details=st.sampled_from(
                [
                    *({"position": "0-1", "shot": shot} for shot in ("original", "retake", "R1")),
                    *({"quality": {"is_covered": is_covered}} for is_covered in (True, False)),
                ]
            ),
        )
        def record(self, number, details):
            if Inspection.objects.filter(film=film_at(number)).exists():
                record_details(film_at(number), **details)

        @rule(number=FILMS)
        def withdraws(self, number):
            if not film_at(number).verdicts.exists():
                withdraw(project, [film_at(number)])

        @precondition(lambda self: self.steps_back)
        @rule()
        def undo(self):
            self.steps_back.pop()()

        @rule(name=WELDS, decision=st.sampled_from(["accepted", "accepted", "rejected", "retake"]))
        def signs(self, name, decision):
            chain = self.signed.get(name, [])
            self.seen[name] = inspected_weld(welds[name]).version, contents(name), len(chain)
            self.signs_as_last_seen(name, decision)

        @rule(name=WELDS, decision=st.just("accepted"))
        def signs_as_last_seen(self, name, decision):
            version, *seen = self.seen[name]
            weld, chain = inspected_weld(welds[name]), self.signed.setdefault(name, [])
            try:
                sign(weld, user, version=version, decision=decision, reader="A")
            except InputError as error:
                is_stale = seen != [contents(name), len(chain)]
                assert isinstance(error, StaleViewError) == is_stale
                reached.add("stale" if is_stale else "refused")
                return
            assert seen == [contents(name), len(chain)]
            chain.append((decision, contents(name)))
            for film in project.films.filter(pk__in=contents(name)):
                own = film.inspection
                is_replaced = any(
                    other["position"] == own.position
                    and (other["repair"], other["retake"]) > (own.repair, own.retake)
                    for _, other in contents(name).values()
                )
                if decision == "accepted" and not is_replaced:
                    assert film.is_read
                    assert own.quality.get("is_covered") is not False
                    for each in revision_of(film, film.revision).boxes:
                        assert own.marks[each["id"]]["acceptable"]

        @invariant()
        def only_the_latest_verdict_counts(self):
            for name, id in welds.items():
                state = project.welds.get(pk=id).state
                assert (state == "accepted") == (
                    self.signed[name][-1] == ("accepted", contents(name))
                )
                reached.add(state)
            assert list(welds_out_of_step(project)) == []

    quick = settings(
        max_examples=12, stateful_step_count=20, suppress_health_check=list(HealthCheck)
    )
    run_state_machine_as_test(Yard, settings=quick)
    assert reached >= {"accepted", "waiting", "awaiting_repair", "not_shot", "stale", "refused"}
