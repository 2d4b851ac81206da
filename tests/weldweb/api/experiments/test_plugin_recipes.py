"""A plug-in's way through the site, and what happens when it breaks, changes or goes."""

import io
import shutil
import zipfile

import numpy as np
import pytest

from pipeline.detect import Model
from pipeline.errors import InputError
from pipeline.pictures import decode_png
from pipeline.preprocess import Recipe
from tests.support.films import noise_png, pores_dataset, three_welds
from tests.support.plugins import BRIGHTER
from tests.support.site import box, import_files, run_jobs, save
from weldweb.experiments.models import Run
from weldweb.jobs.models import Job
from weldweb.maintenance.doctor import warnings

FILM = decode_png(noise_png(0))
DARKER = BRIGHTER.replace("+ by", "- by")
AREA = {"x": 40, "y": 30, "width": 60, "height": 50}


@pytest.fixture
def recipes(project):
    return f"/api/projects/{project.pk}/recipes"


def picture(client, film, name):
    client.post(f"/api/films/{film.pk}/pictures", {"recipes": [name]})
    run_jobs()
    return decode_png(client.get(f"/api/films/{film.pk}/pictures/{name}").getvalue())[..., 0]


def problems(client, recipes):
    return {each["name"]: each["problem"] for each in client.get(f"{recipes}/unavailable").json()}


def test_the_api_describes_a_plugins_parameters(plugins, client_as, recipes):
    plugins.add_example()
    listed = {each["name"]: each for each in client_as("viewer").get(recipes).json()}
    unsharp = listed["unsharp"]
    assert unsharp["description"].startswith("The film, a sharpened copy")
    assert [stage["title"] for stage in unsharp["stages"]] == ["Film", "Sharpened", "Detail"]
    assert unsharp["parameters"]["version"].startswith("weldweb-example-recipes 1.0")
    assert [(c["label"], c["kind"], c["default"], c["choices"]) for c in unsharp["controls"]] == [
        ("Radius, px", "integer", 15, []),
        ("Amount", "number", 2.0, []),
        ("Blur", "choice", "box", ["box", "median"]),
        ("Smooth grain", "boolean", True, [False, True]),
    ]
    assert unsharp["controls"][0]["slider"]["maximum"] == 60
    assert [each["name"] for each in listed["residual"]["controls"]] == ["background_px"]
    assert client_as(None).get(f"{recipes}/unavailable").status_code == 404


@pytest.mark.parametrize(
    ("parameters", "field"),
    [
        ({"method": "sharp"}, "method"),
        ({"method": "brighter", "by": 41}, "by"),
        ({"method": "brighter", "clahe_clip": 2.0}, "clahe_clip"),
        ({"method": "brighter", "version": "acme 0.9"}, "version"),
        ({"method": "typical", "denoise_patch_px": 4}, "denoise_patch_px"),
    ],
)
def test_a_wrong_parameter_is_named(plugins, owner, film, recipes, parameters, field):
    plugins.add()
    saving = owner.post(recipes, {"name": "mine", "parameters": parameters})
    trying = owner.post(f"/api/films/{film.pk}/preview", AREA | {"parameters": parameters})
    assert list(saving.json()["fields"]) == list(trying.json()["fields"]) == [f"parameters.{field}"]


def test_a_saved_recipe_follows_its_plugin_and_no_old_picture_is_served(
    plugins, owner, film, recipes
):
    plugins.add()
    url, parameters = f"/api/films/{film.pk}", {"method": "brighter", "by": 3}
    shown = owner.post(f"{url}/preview", AREA | {"parameters": parameters}).content
    assert shown[::3] == (FILM + 3)[30:80, 40:100].tobytes()
    owner.post(recipes, {"name": "mine", "parameters": parameters})
    assert np.array_equal(picture(owner, film, "mine"), FILM + 3)
    tile = f"{url}/tiles/mine/0/0/0?v={owner.get(url).json()['picture_version']}"
    assert "immutable" in owner.get(tile)["Cache-Control"]

    plugins.add(DARKER)
    assert np.array_equal(picture(owner, film, "mine"), FILM - 3)
    assert owner.get(tile).content[::3] == (FILM - 3).tobytes()
    assert "no-store" in owner.get(tile)["Cache-Control"]

    for change, words in [
        (lambda: plugins.add(BRIGHTER.replace("by", "levels")), "has no parameter 'by'"),
        (plugins.remove, "needs acme 1.0"),
    ]:
        change()
        assert "mine" not in [each["name"] for each in owner.get(recipes).json()]
        assert words in problems(owner, recipes)["mine"]
        assert words in owner.post(f"{url}/pictures", {"recipes": ["mine"]}).json()["detail"]


def test_calibrating_a_film_remakes_only_a_plugins_picture(plugins, owner, film):
    plugins.add(BRIGHTER.replace("+ by", "+ int(10 * (film.mm_per_px or 0))"))
    url = f"/api/films/{film.pk}"
    picture(owner, film, "raw")
    assert np.array_equal(picture(owner, film, "brighter"), FILM)
    before = owner.get(url).json()["picture_version"]
    assert owner.patch(url, {"mm_per_px": 0.5}).json()["picture_version"] != before
    asked = owner.post(f"{url}/pictures", {"recipes": ["raw", "brighter"], "start": False})
    assert asked.json() == {"ready": ["raw"], "job": None}
    assert np.array_equal(picture(owner, film, "brighter"), FILM + 5)


def test_a_failing_plugin_names_the_film_and_holds_up_no_other_recipe(plugins, owner, film):
    plugins.add("def recipe(film): raise ValueError('too dark')")
    url, body = f"/api/films/{film.pk}/pictures", {"recipes": ["brighter", "typical"]}
    job = owner.post(url, body).json()["job"]
    run_jobs()
    assert owner.get(f"/api/jobs/{job['id']}").json()["error"] == (
        "a.png: The recipe 'brighter' failed: ValueError: too dark (acme, line 1)."
    )
    assert owner.post(url, body | {"start": False}).json()["ready"] == ["typical"]


def test_a_plugins_stage_may_be_another_method(plugins, owner, film, recipes):
    code = """
        from pipeline.preprocess import Stage, describe
        @describe(stages=[Stage("Equalised", method="clahe")])
        def recipe(film, clahe_clip: float = 4.0, other: bool = True): ...
    """
    plugins.add(code)
    owner.post(recipes, {"name": "same", "parameters": {"method": "clahe", "clahe_clip": 4}})
    assert np.array_equal(picture(owner, film, "brighter@clahe"), picture(owner, film, "same"))
    plugins.add(code.replace('"clahe"', '"nowhere"'))
    assert owner.get(recipes).status_code == 200
    assert "no recipe 'nowhere'" in problems(owner, recipes)["brighter"]


def test_a_stage_checks_only_the_parameters_that_it_uses(plugins, owner, project, recipes):
    plugins.add("""
        from pipeline.preprocess import Stage, describe
        @describe(stages=[Stage("Equalised", method="clahe")])
        def recipe(film, clahe_clip: float = 30.0, threshold: float = -0.5): ...
    """)
    assert problems(owner, recipes) == {}
    body = {"name": "hot", "parameters": {"method": "brighter", "clahe_clip": 100}}
    assert (
        "clahe_clip must be a number from 0.1 to 40" in owner.post(recipes, body).json()["detail"]
    )
    assert not project.recipes.exists()


def test_a_broken_plugin_is_reported_and_hides_no_film(plugins, owner, film, recipes):
    plugins.add("import no_such_library")
    problem = problems(owner, recipes)["brighter"]
    assert "No module named 'no_such_library'" in problem
    assert problem in [each.problem for each in warnings()]
    assert np.array_equal(picture(owner, film, "raw"), FILM)


def test_a_name_keeps_its_meaning(plugins, owner, film, recipes):
    owner.post(recipes, {"name": "brighter", "parameters": {"method": "raw"}})
    plugins.add()
    plugins.add(name="taken", package="other")
    assert np.array_equal(picture(owner, film, "brighter"), FILM)
    assert "had saved a recipe of that name" in problems(owner, recipes)["brighter"]
    again = owner.post(recipes, {"name": "taken", "parameters": {"method": "raw"}})
    assert "is taken" in again.json()["detail"]


def test_exports_and_contrast_go_through_a_plugin(plugins, owner, film, project):
    plugins.add()
    save(film, [box(film)])
    url = f"/api/projects/{project.pk}"
    export = owner.post(f"{url}/exports", {"format": "coco", "pictures": "brighter"}).json()
    owner.post(f"{url}/surveys", {"recipes": ["brighter"]})
    run_jobs()
    archive = zipfile.ZipFile(
        io.BytesIO(owner.get(f"/api/exports/{export['id']}/download").getvalue())
    )
    (png,) = [name for name in archive.namelist() if name.endswith(".png")]
    assert np.array_equal(decode_png(archive.read(png))[..., 0], FILM + 10)
    plugins.remove()
    raw, brighter = owner.get(f"{url}/surveys").json()["results"][0]["rows"]
    assert brighter["picture"] == "brighter"
    assert brighter["median_contrast"] == pytest.approx(raw["median_contrast"])


def test_a_worker_with_another_version_makes_nothing(plugins, owner, project):
    plugins.add()
    import_files(project, pores_dataset())
    url, wanted = f"/api/projects/{project.pk}", {"recipes": ["brighter"]}
    owner.post(f"/api/films/{project.films.first().pk}/pictures", wanted)
    owner.post(f"{url}/exports", {"format": "coco", "pictures": "brighter"})
    owner.post(f"{url}/surveys", wanted)
    owner.post(f"{url}/studies", wanted | {"preset": "smoke"})
    plugins.add(DARKER, version="2.0")
    run_jobs()
    jobs = Job.objects.filter(kind__in=["preview", "export", "contrast", "preprocess"])
    assert len(jobs) == 4
    for job in jobs:
        assert job.state == "failed" and "but acme 2.0" in job.error, job.kind
    assert not Job.objects.filter(state="succeeded")


@pytest.mark.slow
def test_runs_keep_their_version_and_stay_readable_without_it(
    plugins, owner, project, home, recipes
):
    import_files(project, pores_dataset())
    wanted = {"detector": "classic", "preset": "smoke", "recipes": ["brighter"]}
    versions, studies = [], []
    for version in ("1.0", "1.1"):
        plugins.add(version=version)
        versions.append(Recipe("brighter").version)
        studies.append(owner.post(f"/api/projects/{project.pk}/studies", wanted).json())
        run_jobs()
    study, run = studies[0], Run.objects.first()
    more = owner.post(f"/api/studies/{study['id']}/seeds", {"count": 1})
    assert "but acme 1.1" in more.json()["detail"]

    plugins.remove()
    shutil.rmtree(home / "files" / "recipe-cache")
    assert "not installed" in problems(owner, recipes)["brighter"]
    reused = owner.post(recipes, {"name": "brighter", "parameters": {"method": "raw"}})
    assert "is taken" in reused.json()["detail"]
    rows = owner.get(f"/api/snapshots/{study['snapshot']}/leaderboard").json()["rows"]
    assert [row["recipe"] for row in rows] == ["brighter", "brighter"]
    assert owner.get(f"/api/runs/{run.pk}").json()["recipe_parameters"]["version"] == versions[0]
    evaluation = run.evaluations.get(split="test")
    assert owner.get(f"/api/evaluations/{evaluation.pk}/cases").json()["count"] > 0
    film = run.predictions.first().entry.film_id
    (found,) = owner.get(f"/api/films/{film}/predictions?study={study['id']}").json()
    assert found["recipe_version"] == versions[0]
    report = owner.get(f"/api/studies/{study['id']}/report.html").getvalue().decode()
    assert versions[0] in report and "(on the film, as the recipe" in report


@pytest.mark.slow
def test_a_downloaded_run_needs_the_version_that_it_was_trained_with(
    plugins, owner, project, tmp_path
):
    plugins.add()
    import_files(project, three_welds())
    owner.post(f"/api/projects/{project.pk}/studies", {"preset": "smoke", "recipes": ["brighter"]})
    run_jobs()
    run = Run.objects.get()
    stored, film = run.predictions.get(entry__split="test"), tmp_path / "film.png"
    film.write_bytes(three_welds()[f"images/{stored.entry.name}"])
    plugins.remove()
    contents = owner.get(f"/api/runs/{run.pk}/onnx").getvalue()
    with pytest.raises(InputError, match=r"needs acme 1\.0"):
        Model(contents).detect(film)
    plugins.add(DARKER, version="2.0")
    with pytest.raises(InputError, match=r"but acme 2\.0"):
        Model(contents).detect(film)
    plugins.add()
    assert b'{"format": 2,' in contents
    assert Model(contents).detect(film, polarity="film") == stored.detections != []
