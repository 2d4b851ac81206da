"""Awkward histories, stored as release 0.1.0 stored them."""

import hashlib
from datetime import timedelta

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from annotations.films.editing import set_film_binned
from annotations.films.pictures import picture_key
from pipeline.text import fold
from tests.support.films import noise_png
from tests.support.site import import_files, save
from weldweb.accounts.users import create_user
from weldweb.inspection.filing import welds_out_of_step
from weldweb.inspection.models import Verdict
from weldweb.inspection.welds import verdicts_in_full
from weldweb.library.catalogue import find_model
from weldweb.maintenance.schema import migrate

FILMS = {
    "sound": ["Sound", "sound"],
    "retaken": ["Retaken"] * 2,
    "moved": ["B3-17"] * 2,
    "restored": ["Restored"] * 2,
    "further": ["Further"] * 2,
    "binned": ["Binned"] * 2,
    **{name: [name.title()] for name in ("rescaled", "edited", "dismissed", "undismissed")},
    **{name: [""] for name in ("lone", "named")},
}
SIGNED = ("id", "decision", "reader", "signed_at", "version", "record", "pdf_sha256", "films")


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_verdicts_stay_as_they_were_signed_and_only_the_right_ones_stand(project, request):
    names = {f"{kind}{n}": weld for kind, welds in FILMS.items() for n, weld in enumerate(welds)}
    import_files(project, {f"{name}.png": noise_png(n) for n, name in enumerate(names)})
    user = create_user("reader", "a long enough password")
    frozen = {"threshold": 0.5, "labelling_threshold": 0.1, "frozen_caveats": []}
    promotion = project.promotions.create(library_model=find_model("starter"), **frozen)
    for name, weld in names.items():
        project.films.filter(name=f"{name}.png").update(weld=weld, assisted=True, mm_per_px=0.1)

    executor, released = MigrationExecutor(connection), ("inspection", "0001_initial")
    request.addfinalizer(migrate)
    executor.migrate([released])
    others = [node for node in executor.loader.graph.leaf_nodes() if node[0] != "inspection"]
    old = executor.loader.project_state([released, *others]).apps.get_model

    def film(name):
        return project.films.get(name=f"{name}.png")

    def change(name, **changes):
        old("annotations", "Film").objects.filter(name=f"{name}.png").update(**changes)

    for name in names:
        if name != "further1":
            own = {"project_id": project.pk, "film_id": film(name).pk, "promotion_id": promotion.pk}
            old("inspection", "Inspection").objects.create(**own)
            film(name).searches.create(
                promotion=promotion,
                picture=sha256(f"{picture_key(film(name))} None")[:32],
                rows=[[1, 1, 5, 5, 0, 0.9], [9, 1, 5, 5, 0, 0.2]],
                **{"doubt": 0, "indication_count": 1, "top_score": 0.9},
            )

    def dismiss(name, number):
        id = f"proposal-{film(name).searches.get().pk}-{number}"
        return film(name).dismissals.create(proposal_id=id, box=[1, 1, 5, 5], author=user)

    def sign(decision, *names, rejected=0):
        films = list(map(film, names))
        weld = films[0].weld or films[0].name
        states = [
            (f.pk, f.revision, picture_key(f), f.mm_per_px, f.searches.get().pk) for f in films
        ]
        verdict = old("inspection", "Verdict").objects.create(
            project_id=project.pk,
            weld=weld,
            decision=decision,
            signer_id=user.pk,
            signed_at=timezone.now() + timedelta(seconds=1),
            version=sha256(f"{fold(weld)} {states}"),
            record={"films": [{"name": f.name, "rejected": rejected} for f in films]},
            pdf_sha256=sha256(f"{names}"),
        )
        verdict.films.set([each.pk for each in films])

    sign("accepted", "sound0", "sound1")
    sign("retake", "retaken0")
    change("retaken0", binned_at=timezone.now())
    sign("accepted", "retaken1")
    sign("rejected", "moved0", "moved1")
    change("moved1", weld="B3-18")
    sign("accepted", "moved1")
    sign("rejected", "restored0", "restored1")
    sign("accepted", "restored1")
    sign("accepted", "further0")
    sign("accepted", "binned0", "binned1")
    change("binned1", binned_at=timezone.now())
    sign("accepted", "rescaled0")
    change("rescaled0", mm_per_px=1)
    sign("rejected", "rescaled0")
    change("rescaled0", mm_per_px=0.1)
    sign("accepted", "edited0")
    change("edited0", polarity="inverted")
    for name in ("dismissed0", "undismissed0"):
        dismiss(name, 1)
        needed = dismiss(name, 0)
        sign("accepted", name, rejected=1)
    needed.delete()
    sign("accepted", "lone0")
    sign("accepted", "named0")
    change("named0", weld="Named")
    before = list(
        old("inspection", "Verdict").objects.order_by("pk", "films").values_list("weld", *SIGNED)
    )

    migrate()
    assert list(Verdict.objects.order_by("pk", "films").values_list("weld_name", *SIGNED)) == before
    assert list(welds_out_of_step(project)) == []
    assert dict(project.welds.values_list("name", "state")) == {
        **dict.fromkeys(["Sound", "Retaken", "B3-18", "Dismissed", "lone0.png"], "accepted"),
        **dict.fromkeys(["Restored", "Further", "Binned", "Rescaled"], "waiting"),
        **dict.fromkeys(["Edited", "Undismissed", "Named"], "waiting"),
        "B3-17": "awaiting_repair",
        "named0.png": "not_shot",
    }
    current = list(
        verdicts_in_full().filter(is_superseded=False).values_list("weld_name", "decision")
    )
    assert ("B3-17", "rejected") in current
    assert len(dict(current)) == len(current)
    assert not project.films.filter(not_for_training=True).exists()

    set_film_binned(film("binned1"), False)
    save(film("sound1"), [])
    assert [project.welds.get(name=n).state for n in ("Binned", "Sound")] == ["accepted", "waiting"]
