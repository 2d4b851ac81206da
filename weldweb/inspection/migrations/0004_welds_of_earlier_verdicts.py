"""Gives every inspected film and every verdict its weld. What was signed stays as it is.

A verdict goes to the weld that its report names, wherever its films are now. It still stands only
if the release that it was signed in would find its films as they were.
"""

import hashlib
import json
from collections import defaultdict
from typing import Any

from django.db import migrations

from pipeline.text import fold

STATE_AFTER = {"accepted": "accepted", "rejected": "awaiting_repair", "retake": "awaiting_retake"}


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def picture_key(film: Any) -> str:
    window = film.window_low, film.window_high
    return sha256(f"{film.pixel_sha256} {film.bit_depth} {film.polarity} {window}")[:32]


def search_of(inspection: Any) -> Any:
    film = inspection.film
    seen = [f"{own}{scale}" for own in (film.region, None) for scale in (f" {film.mm_per_px}", "")]
    pictures = [sha256(f"{picture_key(film)} {each}")[:32] for each in seen]
    searches = film.searches.filter(promotion=inspection.promotion_id, picture__in=pictures)
    return searches.order_by("pk").first() if film.assisted else None


def has_same_dismissals(inspection: Any, search: Any, signed: Any, verdict: Any) -> bool:
    """The version didn't cover them, but the record counts those that needed a decision."""
    dismissals = inspection.film.dismissals
    if dismissals.filter(created_at__gt=verdict.signed_at).exists():
        return False
    needless = [
        f"proposal-{search.pk}-{number}"
        for number, row in enumerate(search.rows if search else [])
        if row[-1] < inspection.promotion.threshold or number in search.specks
    ]
    ids = set(dismissals.values_list("proposal_id", flat=True))
    return len(ids.difference(needless)) >= int(signed.get("rejected", 0))


def still_stands(verdict: Any, inspections: list[Any]) -> bool:
    searches = list(map(search_of, inspections))
    states = [
        (each.film_id, each.film.revision, picture_key(each.film), each.film.mm_per_px, s and s.pk)
        for each, s in zip(inspections, searches)
    ]
    return sha256(f"{fold(verdict.weld_name)} {states}") == verdict.version and all(
        has_same_dismissals(*each, verdict)
        for each in zip(inspections, searches, verdict.record["films"])
    )


def fingerprint(key: str, inspection: Any) -> str:
    film = inspection.film
    value: Any = [
        key,
        [film.revision, film.polarity, film.window_low, film.window_high, film.mm_per_px, film.region],
        [inspection.promotion_id, "", 0, 0, [], False, {}, {}],
        sorted(film.dismissals.values_list("proposal_id", "author")),
    ]
    plain = json.loads(json.dumps(value), parse_int=float, parse_float=lambda n: float(n) + 0.0)
    return sha256(json.dumps(plain, sort_keys=True))


def key_of_verdict(verdict: Any, films: list[Any]) -> str:
    """A film with no weld id was signed under its own name."""
    names = [each.get("name") for each in verdict.record.get("films", [])]
    is_lone = len(films) == 1 and names == [verdict.weld_name]
    if is_lone and fold(films[0].weld) != fold(verdict.weld_name):
        return f"\t{films[0].pk}"
    return fold(verdict.weld_name)


def file_project(apps: Any, project: Any) -> None:
    Inspection, Verdict, Weld = (
        apps.get_model("inspection", name) for name in ("Inspection", "Verdict", "Weld")
    )
    welds: dict[str, Any] = {}
    chains = defaultdict(list)
    present: dict[str, dict[str, str]] = defaultdict(dict)

    def weld_for(key: str, name: str) -> Any:
        if key not in welds:
            welds[key] = Weld.objects.create(project=project, key=key, name=name, words=fold(name))
        return welds[key]

    rows = Inspection.objects.filter(project=project).select_related("film", "promotion")
    inspections = {each.film_id: each for each in rows.defer("film__summary").order_by("pk")}
    for each in inspections.values():
        film = each.film
        each.weld = weld_for(fold(film.weld) or f"\t{film.pk}", film.weld or film.name)
        each.save(update_fields=["weld"])

    verdicts = Verdict.objects.filter(project=project).order_by("pk")
    for id in list(verdicts.values_list("pk", flat=True)):
        verdict = verdicts.get(pk=id)
        films = list(verdict.films.only("weld"))
        key = key_of_verdict(verdict, films)
        own = sorted((inspections[f.pk] for f in films if f.pk in inspections), key=lambda i: i.pk)
        fingerprints = {str(film.pk): "" for film in films}
        if still_stands(verdict, own):
            fingerprints |= {str(each.film_id): fingerprint(key, each) for each in own}
        weld = weld_for(key, verdict.weld_name)
        verdicts.filter(pk=id).update(weld=weld, fingerprints=fingerprints)
        chains[key].append((verdict.decision, fingerprints))

    # Films that bear an inspected weld's id were passed over unless they had been handed in.
    for film in list(project.films.filter(inspection=None).exclude(weld="").defer("summary")):
        if weld := welds.get(fold(film.weld)):
            inspections[film.pk] = Inspection.objects.create(project=project, film=film, weld=weld)

    for each in inspections.values():
        if each.film.binned_at is None:
            present[each.weld.key][str(each.film_id)] = fingerprint(each.weld.key, each)
    for key, weld in welds.items():
        now = present[key]
        weld.state = "waiting" if now else "not_shot"
        for decision, signed in chains[key][-1:]:
            weld.is_changed = signed != now
            if signed == now or (decision != "accepted" and now.items() <= signed.items()):
                weld.state = STATE_AFTER[decision]
        last_on = {frozenset(films): own for own, films in chains[key] if own != "retake"}
        weld.needed_repair = "rejected" in last_on.values() if last_on else None
        weld.save()


def file_welds(apps: Any, schema_editor: Any) -> None:
    for project in apps.get_model("annotations", "Project").objects.all():
        if project.inspections.exists() or project.verdicts.exists():
            file_project(apps, project)


class Migration(migrations.Migration):
    dependencies = [("inspection", "0003_welds")]

    operations = [migrations.RunPython(file_welds, migrations.RunPython.noop)]
