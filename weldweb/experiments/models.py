import json
from typing import Any

from django.db import models
from pydantic_core import from_json

from annotations.models import Film, FilmSettings, Project, Snapshot, SnapshotFilm
from pipeline.boxes import Box, Detection
from pipeline.detect import DEFAULT_DETECTOR, Settings, detectors
from pipeline.films import Region
from pipeline.preprocess import Recipe
from weldweb.accounts.models import User
from weldweb.jobs.models import Job, JobState
from weldweb.library.models import LibraryModel

MAX_NAME_LENGTH = 100
MAX_NOTES_LENGTH = 4000


class StudyKind(models.TextChoices):
    TRAINED = "trained"
    OUTSIDE = "outside"
    """One run, whose predictions were uploaded."""
    LIBRARY = "library"
    """One run, whose predictions a model of the library made."""


class ProjectRecipe(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="recipes")
    name = models.CharField(max_length=40)
    parameters = models.JSONField()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="one_recipe_a_name")
        ]


def _filled_in(detector: str, preset: str, stored: Settings) -> Settings:
    """A setting that is newer than the stored ones has its preset's value."""
    usual = detectors()[detector].presets.get(preset) if detector in detectors() else None
    return {**(usual.settings if usual else {}), **stored}


def stated_settings(detector: str, settings: Settings) -> dict[str, Any]:
    """Those that people set, in the detector's order, without what it worked out from them."""
    keys = (
        [each.key for each in detectors()[detector].settings]
        if detector in detectors()
        else settings
    )
    return {key: settings[key] for key in keys if key in settings}


class SavedPreset(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="presets")
    name = models.CharField(max_length=40)
    description = models.CharField(max_length=200, blank=True)
    detector = models.CharField(max_length=40)
    preset = models.CharField(max_length=20)
    """The built-in one that it changes."""
    overrides = models.JSONField(default=dict)
    settings = models.JSONField()
    """What those came to when it was saved. They are only shown: a study works them out again."""

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="one_preset_a_name")
        ]

    @property
    def full_settings(self) -> Settings:
        return _filled_in(self.detector, self.preset, self.settings)


class Study(models.Model):
    """Runs that differ only in recipe, seed and fold."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="studies")
    snapshot = models.ForeignKey(Snapshot, models.PROTECT, related_name="studies")
    name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    notes = models.TextField(max_length=MAX_NOTES_LENGTH, blank=True)
    kind = models.CharField(max_length=10, choices=StudyKind, default=StudyKind.TRAINED)
    model_name = models.CharField(max_length=100, blank=True)
    """What a model that was not trained here was called when it was scored."""
    library_model = models.ForeignKey(LibraryModel, models.PROTECT, null=True, related_name="+")
    class_mapping = models.JSONField(default=list)
    """For each class of the library's model, the index of the snapshot's, or None."""
    start_from = models.ForeignKey(LibraryModel, models.PROTECT, null=True, related_name="+")
    """The model whose weights training starts from. Its runs inherit what that has seen."""
    detector = models.CharField(max_length=40, default=DEFAULT_DETECTOR)
    preset = models.CharField(max_length=20, blank=True)
    """One of the detector's own."""
    saved_preset = models.CharField(max_length=40, blank=True)
    """The name of the project's preset that was chosen, which may since have changed or gone."""
    settings = models.JSONField(default=dict)
    """All the detector's settings. Empty in a study from before they could be overridden."""
    overrides = models.JSONField(default=dict)
    """Those of the settings that differ from `preset`'s."""
    changes_to_saved = models.JSONField(default=dict)
    """Those that differed from the saved preset's, when the study started."""
    bead_crop = models.BooleanField(default=False)
    """Whether the detector sees only each film's weld region."""
    folds = models.JSONField(default=list)
    """For cross-validation, the welds that each fold holds out."""
    job = models.ForeignKey(Job, models.PROTECT, related_name="+")
    """Preprocesses the snapshot for all the runs."""
    contrast = models.JSONField(default=list)
    """The contrast-level table of the snapshot's labels in its recipes."""
    author = models.ForeignKey(User, models.PROTECT, null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    @property
    def is_outside(self) -> bool:
        """Whether its model was trained elsewhere, or at least not by this study."""
        return self.kind != StudyKind.TRAINED

    @property
    def preset_name(self) -> str:
        """The API has always given `outside` where there is no preset."""
        return StudyKind.OUTSIDE.value if self.is_outside else self.saved_preset or self.preset

    @property
    def changes(self) -> Settings:
        """The settings that are not as in the preset that `preset_name` names."""
        return dict(self.changes_to_saved if self.saved_preset else self.overrides)

    @property
    def pictures_known(self) -> bool:
        """Whether all that its models have seen is known, so that they can't be scored on it."""
        model = self.library_model or self.start_from
        return model.pictures_known if model else not self.is_outside

    @property
    def full_settings(self) -> Settings:
        return _filled_in(self.detector, self.preset, self.settings)

    @property
    def shown_settings(self) -> dict[str, Any]:
        """Without those that did not exist when it was trained."""
        added = detectors()[self.detector].added_settings if self.detector in detectors() else ()
        stated = stated_settings(self.detector, self.full_settings)
        return {key: stated[key] for key in stated if key in self.settings or key not in added}


class Run(models.Model):
    study = models.ForeignKey(Study, models.PROTECT, related_name="runs")
    recipe = models.CharField(max_length=100, blank=True)
    recipe_parameters = models.JSONField()
    seed = models.PositiveIntegerField()
    fold = models.PositiveSmallIntegerField(null=True)
    training_job = models.ForeignKey(Job, models.PROTECT, related_name="+")
    evaluation_job = models.ForeignKey(Job, models.PROTECT, related_name="+")

    epochs = models.JSONField(default=list)
    settings = models.JSONField(default=dict)
    versions = models.JSONField(default=dict)
    weights = models.CharField(max_length=100, blank=True)
    weights_sha256 = models.CharField(max_length=64, blank=True)
    onnx_sha256 = models.CharField(max_length=64, blank=True)
    """Of the ONNX file that was made from the weights. Without it, that file is made again."""
    train_seconds = models.FloatField(null=True)
    shared_as = models.ForeignKey(LibraryModel, models.SET_NULL, null=True, related_name="runs")

    class Meta:
        ordering = ["id"]

    @property
    def name(self) -> str:
        """Its recipe's, or that of the model which was trained elsewhere."""
        return self.recipe or self.study.model_name

    @property
    def frozen_recipe(self) -> Recipe:
        return Recipe(**self.recipe_parameters)

    def region_of(self, film: FilmSettings) -> Region | None:
        """The part of the film that the detector sees. None is all of it."""
        return film.weld_region if self.study.bead_crop else None

    @property
    def project_id(self) -> int:
        return self.study.project_id

    @property
    def current_job(self) -> Job:
        if self.training_job.state == JobState.SUCCEEDED:
            return self.evaluation_job
        is_waiting = self.training_job.state == JobState.QUEUED
        if is_waiting and self.study.job.state != JobState.SUCCEEDED:
            return self.study.job
        return self.training_job


class Prediction(models.Model):
    """A run's whole ranked list for one film, as one snapshot has it."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="predictions")
    entry = models.ForeignKey(SnapshotFilm, models.PROTECT, related_name="predictions")
    rows = models.JSONField()
    """Each is x, y, width, height, the index of the snapshot's class, and score."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "entry"], name="one_list_a_film")]

    @property
    def detections(self) -> list[Detection]:
        return [Detection(Box(*box), class_index, score) for *box, class_index, score in self.rows]


class CurvesDecoder(json.JSONDecoder):
    """A leaderboard reads 200,000 numbers, which the standard library does five times as slowly."""

    def decode(self, s: str, *_: Any) -> Any:
        return from_json(s)


class Evaluation(models.Model):
    class Films(models.TextChoices):
        TRAIN = "train", "training"
        VAL = "val", "validation"
        TEST = "test", "test"
        HELD_OUT = "held_out", "held-out"
        """Every film, each by the fold that didn't train on it. It is kept with the first fold."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="evaluations")
    snapshot = models.ForeignKey(Snapshot, models.PROTECT, related_name="evaluations")
    split = models.CharField(max_length=10, choices=Films)
    scores = models.JSONField(decoder=CurvesDecoder)
    roll_up = models.JSONField(decoder=CurvesDecoder)
    """The same, with classes folded into black and white."""
    labels_by_weld = models.JSONField(decoder=CurvesDecoder)
    """For each class and then each colour, its labels in each weld."""
    resampled = models.BinaryField()
    """AP50 as float32: resamples × the classes and then the colours."""
    calls = models.JSONField(null=True)
    """Defects found and false calls, with their thresholds. None if an older version scored it."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["run", "snapshot", "split"], name="scored_once")
        ]
        # Each view of a leaderboard asks, and SQLite would read every long row to its end.
        indexes = [
            models.Index(
                fields=["snapshot"], condition=models.Q(calls__isnull=True), name="uncounted"
            )
        ]

    @property
    def project_id(self) -> int:
        return self.snapshot.project_id


class LabelContrasts(models.Model):
    """The contrast on film of each of a snapshot film's labels, in their order."""

    entry = models.OneToOneField(SnapshotFilm, models.CASCADE, related_name="contrasts")
    levels = models.JSONField()
    is_linear = models.JSONField(null=True)
    """For each label. None until a run's calls on the film have been counted."""


class ContrastSurvey(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="surveys")
    pictures = models.JSONField()
    """The name, title and parameters of each picture that is measured."""
    rows = models.JSONField(default=list)
    job = models.OneToOneField(Job, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["-id"]


class DefectContrast(models.Model):
    """One label in one picture."""

    survey = models.ForeignKey(ContrastSurvey, models.CASCADE, related_name="defects")
    film = models.ForeignKey(Film, models.CASCADE, related_name="+")
    box = models.JSONField()
    picture = models.CharField(max_length=60)
    polarity = models.CharField(max_length=5)
    contrast = models.FloatField()
    contrast_to_noise = models.FloatField()
    film_contrast = models.FloatField()
    film_contrast_to_noise = models.FloatField()
    level = models.PositiveSmallIntegerField()
    weakened = models.BooleanField()
    erased = models.BooleanField()

    class Meta:
        ordering = ["-film_contrast_to_noise", "id"]
