from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Role
from pipeline.detect.indications import USUAL_THRESHOLD
from weldweb.api.endpoint import (
    Endpoint,
    FiniteFloatField,
    ModelSerializer,
    Serializer,
    one_line_field,
)
from weldweb.api.experiments.runs import RunSerializer
from weldweb.api.jobs.progress import JobSerializer
from weldweb.assistance import active_learning, promotions, scored_indications
from weldweb.assistance.model_in_use import model_of
from weldweb.assistance.models import Promotion
from weldweb.experiments.models import Run
from weldweb.library.catalogue import find_model
from weldweb.library.models import MAX_NAME_LENGTH

MOST_FALSE_CALLS = 10_000


class DetectedSerializer(Serializer):
    films = serializers.IntegerField()
    defects = serializers.IntegerField()
    hits = serializers.IntegerField()
    false_calls = serializers.IntegerField()
    least_rate = serializers.FloatField(help_text="The one-sided 95% bound on hits over defects.")
    metres = serializers.FloatField(allow_null=True, help_text="Of weld, if all have a scale.")
    sound_films = serializers.IntegerField(
        allow_null=True, help_text="Those with no defect. Null if they were not counted."
    )
    sound_calls = serializers.IntegerField(allow_null=True, help_text="On them all.")
    most_sound_calls = serializers.IntegerField(allow_null=True, help_text="On any one of them.")


class AimSerializer(Serializer):
    """Give one. With none, the threshold is chosen for the usual number of false calls."""

    detection_rate = FiniteFloatField(
        min_value=0.01,
        max_value=1,
        required=False,
        help_text="The share of validation defects to be found.",
    )
    false_calls_per_metre = FiniteFloatField(
        min_value=0, max_value=MOST_FALSE_CALLS, required=False, help_text="The most, on average."
    )
    false_calls_per_film = FiniteFloatField(
        min_value=0, max_value=MOST_FALSE_CALLS, required=False, help_text="The most, on average."
    )

    def validate(self, aims: dict[str, Any]) -> dict[str, Any]:
        if len(aims) > 1:
            raise serializers.ValidationError(f"Give only one of {' and '.join(aims)}.")
        return aims


class PromotionPlanSerializer(Serializer):
    detection_rate = serializers.FloatField(allow_null=True)
    false_calls_per_metre = serializers.FloatField(allow_null=True)
    false_calls_per_film = serializers.FloatField(allow_null=True)
    shows_indications = serializers.BooleanField(help_text="Or else the model's own detections.")
    speck_mm = serializers.FloatField(allow_null=True)
    snapshot_number = serializers.IntegerField(
        source="snapshot.number", help_text="The figures are from its films."
    )
    threshold = serializers.FloatField()
    validation = DetectedSerializer()
    caveats = serializers.ListField(child=serializers.CharField())


class PromotionSerializer(ModelSerializer):
    name = serializers.CharField(help_text="Such as `run 7` or `model starter`.")
    recipe = serializers.SerializerMethodField()
    detector = serializers.SerializerMethodField(help_text="Blank for a model of the library.")
    preset = serializers.SerializerMethodField(help_text="Blank for a model of the library.")
    snapshot_number = serializers.IntegerField(
        source="snapshot.number", allow_null=True, help_text="The figures are from its films."
    )
    validation = DetectedSerializer(allow_null=True)
    test = DetectedSerializer(allow_null=True)
    caveats = serializers.ListField(child=serializers.CharField())
    author = serializers.CharField(source="author.username", allow_null=True)
    shows_indications = serializers.BooleanField(help_text="Or else the model's own detections.")

    class Meta:
        model = Promotion
        fields = [
            *("id", "name", "run", "library_model", "recipe", "detector", "preset"),
            *("weights_sha256", "threshold", "labelling_threshold", "detection_rate"),
            *("false_calls_per_metre", "false_calls_per_film", "shows_indications", "speck_mm"),
            *("snapshot_number", "validation", "test", "caveats"),
            *("author", "created_at", "retired_at"),
        ]
        extra_kwargs = {
            "detection_rate": {"help_text": "Null unless one was asked for."},
            "retired_at": {"help_text": "Null while it is in use."},
        }

    def get_recipe(self, promotion: Promotion) -> str:
        return str(model_of(promotion).identity["recipe"])

    def get_detector(self, promotion: Promotion) -> str:
        return str(model_of(promotion).identity["detector"])

    def get_preset(self, promotion: Promotion) -> str:
        return str(model_of(promotion).identity["preset"])


class UnmeasuredPromotionSerializer(Serializer):
    model = one_line_field(MAX_NAME_LENGTH, help_text="Its name in the library.")
    threshold = FiniteFloatField(
        min_value=0.01, max_value=1, default=USUAL_THRESHOLD, help_text="The least score shown."
    )


class PromotableRunSerializer(Serializer):
    run = serializers.IntegerField(source="pk")
    library_model = serializers.IntegerField(source="study.library_model_id")
    snapshot_number = serializers.IntegerField(source="study.snapshot.number")


class ListingSerializer(Serializer):
    job = JobSerializer(allow_null=True, help_text="Null once they are listed.")


class RunIndications(Endpoint):
    @extend_schema(
        summary="List a run's indications on its validation and test films, for promoting it",
        description="A library model's run needs it. For any other, the first request about its "
        "promotion would do so, and take as long.",
        request=None,
        responses=ListingSerializer,
    )
    def post(self, request: Request, id: int) -> Response:
        run = self.find(Run, id, Role.REVIEWER)
        promotions.check_promotable(run)
        return Response(
            ListingSerializer({"job": scored_indications.request_indications(run)}).data
        )


class RunPromotion(Endpoint):
    @extend_schema(
        summary="The threshold that promoting a run would freeze",
        parameters=[AimSerializer],
        responses=PromotionPlanSerializer,
    )
    def get(self, request: Request, id: int) -> Response:
        run = self.find(Run, id)
        plan = promotions.plan_promotion(run, promotions.Aim(**self.query(AimSerializer)))
        return Response(PromotionPlanSerializer(plan).data)

    @extend_schema(
        summary="Make a run the project's model",
        description="The run may also be a library model's scores on a snapshot.",
        request=AimSerializer,
        responses={201: PromotionSerializer},
    )
    def post(self, request: Request, id: int) -> Response:
        run, body = self.find(Run, id, Role.REVIEWER), self.body(AimSerializer)
        promotion = promotions.promote(run, promotions.Aim(**body), self.user.pk)
        active_learning.start_ranking(promotion.project)
        return Response(PromotionSerializer(promotion).data, status=201)


class Promotions(Endpoint):
    @extend_schema(
        summary="List promotions, newest first", responses=PromotionSerializer(many=True)
    )
    def get(self, request: Request, id: int) -> Response:
        rows = Promotion.objects.filter(project=self.project(id))
        related = rows.select_related("run__study", "library_model", "snapshot", "author")
        return self.page(related, PromotionSerializer)

    @extend_schema(
        summary="Make a library model the project's model, at a threshold of your own",
        description="It needs no labels, and no detection rate is measured. Its classes are "
        "taken as the project maps them now.",
        request=UnmeasuredPromotionSerializer,
        responses={201: PromotionSerializer},
    )
    def post(self, request: Request, id: int) -> Response:
        project, body = self.project(id, Role.REVIEWER), self.body(UnmeasuredPromotionSerializer)
        model = find_model(body["model"])
        promotion = promotions.promote_unmeasured(project, model, body["threshold"], self.user.pk)
        active_learning.start_ranking(project)
        return Response(PromotionSerializer(promotion).data, status=201)

    @extend_schema(summary="Stop using the promoted model", responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        promotions.retire(self.project(id, Role.REVIEWER))
        return Response(status=204)


class PromotableRuns(Endpoint):
    @extend_schema(
        summary="List the library models' scores on which a threshold can be chosen, newest first",
        responses=PromotableRunSerializer(many=True),
    )
    def get(self, request: Request, id: int) -> Response:
        return self.page(promotions.scored_library_runs(self.project(id)), PromotableRunSerializer)


class Ranking(Endpoint):
    @extend_schema(
        summary="Work out how informative each unread film would be",
        request=None,
        responses=JobSerializer,
    )
    def post(self, request: Request, id: int) -> Response:
        return Response(
            JobSerializer(active_learning.start_ranking(self.project(id, Role.LABELLER))).data
        )


class Retraining(Endpoint):
    @extend_schema(
        summary="Train the promoted model's like, or a first model, on today's labels",
        request=None,
        responses=RunSerializer,
    )
    def post(self, request: Request, id: int) -> Response:
        run = active_learning.retrain(self.project(id, Role.REVIEWER), self.user.pk)
        return Response(RunSerializer(run).data)
