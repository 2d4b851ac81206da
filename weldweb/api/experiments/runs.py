import io
from pathlib import PurePosixPath

from django.http import FileResponse
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Role, Snapshot
from weldweb.api.endpoint import Endpoint, IdField, ModelSerializer, Serializer
from weldweb.api.experiments.scores import SplitScoresSerializer
from weldweb.api.jobs.progress import JobSerializer
from weldweb.api.library.origins import ModelNameSerializer
from weldweb.assistance.promotions import frozen_threshold
from weldweb.experiments.models import Run, Study, StudyKind
from weldweb.experiments.outside import withdraw_outside_model
from weldweb.experiments.runs import evaluations_of, runs_in_full, scores_of, snapshots_of, state_of
from weldweb.experiments.sharing import portable_file, shared_model
from weldweb.experiments.studies import cancel_runs, resume_runs
from weldweb.experiments.weights import open_weights
from weldweb.jobs.models import JobState


class ScoredOnQuery(Serializer):
    snapshot = IdField(
        required=False, help_text="One that it was rescored on, in place of the one it trained on."
    )


class ScoresEndpoint(Endpoint):
    def scored_on(self, study: Study) -> Snapshot:
        """The snapshot whose scores the query asks for."""
        snapshot_id = self.query(ScoredOnQuery).get("snapshot", study.snapshot_id)
        if snapshot := snapshots_of(study).filter(pk=snapshot_id).first():
            return snapshot
        raise NotFound("The study has no scores on that snapshot.")


class RunSerializer(ModelSerializer):
    study_name = serializers.CharField(source="study.name")
    project = serializers.IntegerField(source="project_id")
    snapshot = serializers.IntegerField(source="study.snapshot_id", help_text="It trained on this.")
    snapshot_number = serializers.IntegerField(source="study.snapshot.number")
    kind = serializers.ChoiceField(StudyKind.choices, source="study.kind")
    recipe = serializers.CharField(source="name", help_text="Or an outside model's name.")
    detector = serializers.CharField(source="study.detector")
    preset = serializers.CharField(source="study.preset_name")
    bead_crop = serializers.BooleanField(source="study.bead_crop")
    state = serializers.SerializerMethodField()
    job = JobSerializer(source="current_job", help_text="The step that the run is at.")
    has_weights = serializers.BooleanField(source="weights")
    scores = serializers.SerializerMethodField()
    evaluations = serializers.SerializerMethodField(help_text="Their ids, by split.")

    class Meta:
        model = Run
        fields = [
            *("id", "study", "study_name", "project", "snapshot", "snapshot_number", "kind"),
            *("recipe", "seed", "fold", "detector", "preset", "bead_crop", "state", "job"),
            *("train_seconds", "has_weights", "scores", "evaluations"),
        ]

    def get_evaluations(self, run: Run) -> dict[str, int]:
        own = evaluations_of(run, self.context.get("scored_on"))
        return {split: each.pk for split, each in own.items()}

    @extend_schema_field(serializers.ChoiceField(JobState.choices))
    def get_state(self, run: Run) -> str:
        return state_of(run).value

    @extend_schema_field(SplitScoresSerializer(allow_null=True))
    def get_scores(self, run: Run) -> object:
        return scores_of(run, self.context.get("scored_on"))


class EpochSerializer(Serializer):
    epoch = serializers.IntegerField()
    train_loss = serializers.FloatField()
    val_loss = serializers.FloatField(allow_null=True)
    val_map50 = serializers.FloatField(allow_null=True)


class RunDetailSerializer(RunSerializer):
    training_job = JobSerializer()
    epochs = EpochSerializer(many=True)
    recipe_parameters = serializers.DictField()
    settings = serializers.DictField()
    versions = serializers.DictField(child=serializers.CharField())
    shared_as = serializers.SerializerMethodField(help_text="In the library, while it is shared.")

    class Meta(RunSerializer.Meta):
        fields = [
            *RunSerializer.Meta.fields,
            *("training_job", "epochs", "recipe_parameters", "settings", "versions", "shared_as"),
        ]

    @extend_schema_field(ModelNameSerializer(allow_null=True))
    def get_shared_as(self, run: Run) -> object:
        return (model := shared_model(run)) and ModelNameSerializer(model).data


class RunDetail(ScoresEndpoint):
    @extend_schema(summary="Read a run", parameters=[ScoredOnQuery], responses=RunDetailSerializer)
    def get(self, request: Request, id: int) -> Response:
        run = self.find(runs_in_full(), id)
        context = {"scored_on": self.scored_on(run.study)}
        return Response(RunDetailSerializer(run, context=context).data)

    @extend_schema(summary="Withdraw an outside model from its leaderboard", responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        withdraw_outside_model(self.find(Run, id, Role.REVIEWER))
        return Response(status=204)


class RunCancel(Endpoint):
    @extend_schema(summary="Cancel a run", request=None, responses=RunDetailSerializer)
    def post(self, request: Request, id: int) -> Response:
        cancel_runs([self.find(Run, id, Role.REVIEWER)])
        return Response(RunDetailSerializer(runs_in_full().get(pk=id)).data)


class RunResume(Endpoint):
    @extend_schema(
        summary="Resume a failed or cancelled run from its last checkpoint",
        request=None,
        responses=RunDetailSerializer,
    )
    def post(self, request: Request, id: int) -> Response:
        resume_runs([self.find(Run, id, Role.REVIEWER)])
        return Response(RunDetailSerializer(runs_in_full().get(pk=id)).data)


class RunWeights(Endpoint):
    @extend_schema(
        summary="Download a run's weights", responses={(200, "application/octet-stream"): bytes}
    )
    def get(self, request: Request, id: int) -> FileResponse:
        run = self.find(Run, id)
        if not run.weights:
            raise NotFound("The run has not finished training.")
        name = f"run-{run.pk}{PurePosixPath(run.weights).suffix}"
        return FileResponse(open_weights(run), as_attachment=True, filename=name)


class RunOnnx(Endpoint):
    @extend_schema(
        summary="Download a YOLO run as ONNX",
        description="The file carries the run's recipe, classes, training pictures' "
        "fingerprints and, once promoted, threshold.",
        responses={(200, "application/octet-stream"): bytes},
    )
    def get(self, request: Request, id: int) -> FileResponse:
        run = self.find(Run, id)
        if not run.weights:
            raise NotFound("The run has not finished training.")
        contents = portable_file(run, frozen_threshold(run) if run.promotions.exists() else None)
        return FileResponse(io.BytesIO(contents), as_attachment=True, filename=f"run-{run.pk}.onnx")
