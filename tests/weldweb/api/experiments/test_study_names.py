from tests.support.scores import rows_of, typical_finds_both
from weldweb.audit.models import Event


def test_a_study_is_named_when_it_starts_and_renamed_everywhere(owner, scored_study):
    study = scored_study(typical_finds_both, recipes=["raw"], name=" First try ", notes="a\nb")
    url = f"/api/studies/{study['id']}"
    assert (study["name"], study["notes"]) == ("First try", "a\nb")
    assert rows_of(owner, study)[0]["study_name"] == "First try"

    changed = owner.patch(url, owner.get(url).json() | {"name": "<i>Baseline"}).json()

    assert (changed["name"], changed["notes"]) == ("<i>Baseline", "a\nb")
    (row,) = rows_of(owner, study)
    assert (row["study_name"], row["study_notes"]) == ("<i>Baseline", "a\nb")
    assert owner.get(f"/api/runs/{study['runs'][0]['id']}").json()["study_name"] == "<i>Baseline"
    page = owner.get(f"{url}/report.html").content.decode()
    assert "&lt;i&gt;Baseline (study" in page and ">a\nb<" in page
    event = Event.objects.get(action="Changed a study's name or notes")
    assert "First try" in str(event.details)
    assert owner.patch(url, {"name": ""}).json()["name"] == ""


def test_only_a_reviewer_changes_them_and_nothing_else_of_a_study(owner, client_as, scored_study):
    url = f"/api/studies/{scored_study(typical_finds_both, recipes=['raw'], name='Kept')['id']}"
    tries = [client_as(role).patch(url, {"name": "x"}) for role in ("labeller", None)]
    for body in ({"name": "a\nb"}, {"name": "x" * 101}, {"notes": "x" * 4001}, {"preset": "demo"}):
        tries.append(owner.patch(url, body))
    assert [each.status_code for each in tries] == [403, 404, 400, 400, 400, 400]
    assert client_as("reviewer").patch(url, {"notes": "Mine"}).json()["name"] == "Kept"
