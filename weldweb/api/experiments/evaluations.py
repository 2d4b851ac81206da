from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import ClassPolarity
from annotations.review.readings import blind_films
from pipeline.metrics import COLOURS
from weldweb.api.annotations.boxes import RectangleSerializer
from weldweb.api.endpoint import Endpoint, FiniteFloatField, IdField, Serializer
from weldweb.api.experiments.scores import ScoresSerializer
from weldweb.experiments import cases
from weldweb.experiments.analysis import Analysis, analysis_of
from weldweb.experiments.models import Evaluation
from weldweb.experiments.preprocessing import picture_version

KINDS = ["hit", "miss", "false_call", "wrong_class"]
CASE_KINDS = [*KINDS, "unlabelled", "nothing_seen", "loose_box"]


def numbers(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.FloatField(), **options)


class OperatingPointSerializer(Serializer):
    threshold = serializers.FloatField()
    hits = serializers.IntegerField()
    misses = serializers.IntegerField()
    false_calls = serializers.IntegerField()
    false_calls_per_film = serializers.FloatField()
    false_calls_per_metre = serializers.FloatField(allow_null=True, help_text="Needs a scale.")


class EvaluationSerializer(Serializer):
    id = serializers.IntegerField(source="evaluation.pk")
    project = serializers.IntegerField(source="evaluation.project_id")
    run = serializers.IntegerField(source="evaluation.run_id")
    study = serializers.IntegerField(source="evaluation.run.study_id")
    recipe = serializers.CharField(source="evaluation.run.name")
    seed = serializers.IntegerField(source="evaluation.run.seed")
    snapshot = serializers.IntegerField(source="evaluation.snapshot_id")
    snapshot_number = serializers.IntegerField(source="evaluation.snapshot.number")
    is_outside = serializers.SerializerMethodField()
    split = serializers.ChoiceField(Evaluation.Films.choices, source="evaluation.split")
    splits = serializers.SerializerMethodField(help_text="The run's evaluations on this snapshot.")
    class_names = serializers.ListField(
        child=serializers.CharField(), source="evaluation.snapshot.class_names"
    )
    class_polarities = serializers.ListField(
        child=serializers.ChoiceField(ClassPolarity.choices),
        source="evaluation.snapshot.class_polarities",
    )
    scores = ScoresSerializer(source="evaluation.scores")
    scores_at_recall = serializers.DictField(
        child=serializers.ListField(child=serializers.FloatField(allow_null=True)),
        help_text="The threshold that reaches each point of a class's precision curve.",
    )
    usual_threshold = serializers.FloatField(help_text="Chosen on validation films, or else 0.25.")
    operating_points = OperatingPointSerializer(many=True, help_text="By the lenient rule.")
    size_unit = serializers.ChoiceField(["px", "mm"])
    sizes_at_detector = serializers.BooleanField(help_text="Some film's magnification is unknown.")
    size_steps = numbers()

    def get_is_outside(self, analysis: Analysis) -> bool:
        return analysis.evaluation.run.study.is_outside

    def get_splits(self, analysis: Analysis) -> dict[str, int]:
        own = analysis.evaluation
        return dict(own.run.evaluations.filter(snapshot=own.snapshot).values_list("split", "pk"))


class ThresholdQuery(Serializer):
    threshold = FiniteFloatField(required=False, help_text="By default the usual one.")


class RateSerializer(Serializer):
    hits = serializers.IntegerField()
    defects = serializers.IntegerField()


class RateCurveSerializer(Serializer):
    refusal = serializers.CharField(help_text="Why there is no a90/95.")
    a90 = serializers.FloatField(allow_null=True)
    a90_95 = serializers.FloatField(allow_null=True)
    sizes = numbers()
    rates = numbers()
    lower_rates = numbers()


class OutcomesSerializer(Serializer):
    threshold = serializers.FloatField()
    confusion = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()),
        help_text="By the strict rule: labelled class × called class, with the background last.",
    )
    by_size = RateSerializer(many=True, help_text="By the lenient rule, for each size step.")
    by_level = RateSerializer(many=True, help_text="For contrast levels 1, 2 and 3.")
    curve = RateCurveSerializer()


class CaseQuery(ThresholdQuery):
    rule = serializers.ChoiceField(
        ["strict", "lenient"],
        default="strict",
        help_text="Strict is IoU 0.5 and the right class. Lenient is any box that lands on it.",
    )
    kind = serializers.ChoiceField(KINDS, required=False)
    class_index = serializers.IntegerField(required=False)
    polarity = serializers.ChoiceField(COLOURS, required=False, help_text="Any class of it.")
    truth = serializers.IntegerField(required=False, help_text="A class index, or -1 for none.")
    predicted = serializers.IntegerField(required=False, help_text="A class index, or -1 for none.")
    level = serializers.IntegerField(required=False)
    size_step = serializers.IntegerField(required=False)
    missed_by = IdField(required=False, help_text="Only hits that this other evaluation lacks.")
    other_threshold = FiniteFloatField(required=False)


class CaseLabelSerializer(RectangleSerializer):
    id = serializers.CharField()
    class_index = serializers.IntegerField()
    level = serializers.IntegerField()
    size_step = serializers.IntegerField()


class CaseDetectionSerializer(RectangleSerializer):
    class_index = serializers.IntegerField()
    score = serializers.FloatField()


class CaseSerializer(Serializer):
    kind = serializers.ChoiceField(CASE_KINDS)
    film = serializers.IntegerField(source="entry.film_id")
    film_name = serializers.CharField(source="entry.name")
    snapshot = serializers.IntegerField(
        source="entry.snapshot_id", help_text="Add it to a crop's address, to see what was scored."
    )
    picture_version = serializers.SerializerMethodField()
    label_box = CaseLabelSerializer(
        source="label", allow_null=True, help_text="As in the snapshot."
    )
    detection = CaseDetectionSerializer(allow_null=True)

    def get_picture_version(self, case: dict[str, Any]) -> str:
        return picture_version(case["entry"].frozen_film)


class EvaluationEndpoint(Endpoint):
    def analysis(self, id: int) -> Analysis:
        return analysis_of(self.find(Evaluation, id))

    def page_of_cases(self, found: list[dict[str, Any]]) -> Response:
        hidden = set(blind_films(self.user.pk))
        return self.page([c for c in found if c["entry"].film_id not in hidden], CaseSerializer)


class EvaluationDetail(EvaluationEndpoint):
    @extend_schema(summary="One run's results on one split", responses=EvaluationSerializer)
    def get(self, request: Request, id: int) -> Response:
        return Response(EvaluationSerializer(self.analysis(id)).data)


class Outcomes(EvaluationEndpoint):
    @extend_schema(
        summary="Confusion and detection rates at a threshold",
        parameters=[ThresholdQuery],
        responses=OutcomesSerializer,
    )
    def get(self, request: Request, id: int) -> Response:
        analysis = self.analysis(id)
        threshold = self.query(ThresholdQuery).get("threshold", analysis.usual_threshold)
        confusion = analysis.confusion(threshold)
        return Response(
            {"threshold": threshold, "confusion": confusion} | analysis.rates(threshold)
        )


class Cases(EvaluationEndpoint):
    @extend_schema(
        summary="Hits, misses and false calls",
        parameters=[CaseQuery],
        responses=CaseSerializer(many=True),
    )
    def get(self, request: Request, id: int) -> Response:
        analysis, query = self.analysis(id), self.query(CaseQuery)
        other = self.analysis(query["missed_by"]) if "missed_by" in query else None
        return self.page_of_cases(cases.find_cases(analysis, query, other))


class Suspects(EvaluationEndpoint):
    @extend_schema(
        summary="Likely label mistakes, likeliest first", responses=CaseSerializer(many=True)
    )
    def get(self, request: Request, id: int) -> Response:
        return self.page_of_cases(cases.find_suspects(self.analysis(id)))
