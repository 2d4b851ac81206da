from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Role
from weldweb.api.endpoint import Endpoint, FiniteFloatField, Serializer
from weldweb.api.experiments.runs import RunSerializer
from weldweb.api.jobs.progress import JobSerializer
from weldweb.assistance import active_learning, promotions
from weldweb.assistance.models import Promotion
from weldweb.experiments.models import Run


class DetectedSerializer(Serializer):
    films = serializers.IntegerField()
    defects = serializers.IntegerField()
    hits = serializers.IntegerField()
    false_calls = serializers.IntegerField()
    least_rate = serializers.FloatField(help_text="The one-sided 95% bound on hits over defects.")


class DetectionRateSerializer(Serializer):
    detection_rate = FiniteFloatField(
        min_value=0.01, max_value=1, help_text="The share of validation defects to be found."
    )


class PromotionPlanSerializer(DetectionRateSerializer):
    snapshot_number = serializers.IntegerField(
        source="run.study.snapshot.number", help_text="The figures are from its films."
    )
    threshold = serializers.FloatField()
    validation = DetectedSerializer()
    caveats = serializers.ListField(child=serializers.CharField())


class PromotionSerializer(PromotionPlanSerializer):
    id = serializers.IntegerField()
    run = serializers.IntegerField(source="run_id")
    recipe = serializers.CharField(source="run.recipe")
    detector = serializers.CharField(source="run.study.detector")
    preset = serializers.CharField(source="run.study.preset")
    weights_sha256 = serializers.CharField()
    labelling_threshold = serializers.FloatField()
    test = DetectedSerializer()
    author = serializers.CharField(source="author.username", allow_null=True)
    created_at = serializers.DateTimeField()
    retired_at = serializers.DateTimeField(allow_null=True, help_text="Null while it is in use.")


class RunPromotion(Endpoint):
    @extend_schema(
        summary="The threshold that promoting a run would freeze",
        parameters=[DetectionRateSerializer],
        responses=PromotionPlanSerializer,
    )
    def get(self, request: Request, id: int) -> Response:
        plan = promotions.plan_promotion(self.find(Run, id), **self.query(DetectionRateSerializer))
        return Response(PromotionPlanSerializer(plan).data)

    @extend_schema(
        summary="Make a run the project's model",
        request=DetectionRateSerializer,
        responses={201: PromotionSerializer},
    )
    def post(self, request: Request, id: int) -> Response:
        run, body = self.find(Run, id, Role.REVIEWER), self.body(DetectionRateSerializer)
        promotion = promotions.promote(run, body["detection_rate"], self.user.pk)
        active_learning.start_ranking(promotion.project)
        return Response(PromotionSerializer(promotion).data, status=201)


class Promotions(Endpoint):
    @extend_schema(
        summary="List promotions, newest first", responses=PromotionSerializer(many=True)
    )
    def get(self, request: Request, id: int) -> Response:
        rows = Promotion.objects.filter(project=self.project(id))
        return self.page(rows.select_related("run__study__snapshot", "author"), PromotionSerializer)

    @extend_schema(summary="Stop using the promoted model", responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        promotions.retire(self.project(id, Role.REVIEWER))
        return Response(status=204)


class Ranking(Endpoint):
    @extend_schema(
        summary="Work out how much each unread film would teach",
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
