from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Role, Snapshot
from weldweb.api.endpoint import Endpoint, Serializer
from weldweb.api.jobs.progress import JobSerializer
from weldweb.experiments.calls import ThresholdSource
from weldweb.experiments.counting import start_counting


class CallsSerializer(Serializer):
    """Means over seeds. A linear defect is found if boxes cover half its length."""

    round_share = serializers.FloatField(allow_null=True, help_text="Null with no such defect.")
    round_found = serializers.FloatField()
    round_defects = serializers.IntegerField()
    linear_share = serializers.FloatField(allow_null=True, help_text="Null with no such defect.")
    linear_found = serializers.FloatField()
    linear_defects = serializers.IntegerField()
    false_calls_per_metre = serializers.FloatField(
        allow_null=True, help_text="On the films that have a scale. Null if none has."
    )
    scaled_false_calls = serializers.FloatField()
    scaled_films = serializers.IntegerField()
    metres = serializers.FloatField()
    false_calls_per_film = serializers.FloatField(allow_null=True, help_text="On all the films.")
    false_calls = serializers.FloatField()
    films = serializers.IntegerField()
    false_calls_per_sound_film = serializers.FloatField(
        allow_null=True, help_text="On films with no label or ignored region, if any."
    )
    sound_false_calls = serializers.FloatField()
    sound_films = serializers.IntegerField()
    least_threshold = serializers.FloatField(help_text="Each seed and fold has its own.")
    greatest_threshold = serializers.FloatField()
    threshold_source = serializers.ChoiceField(
        ThresholdSource.choices, help_text="`untuned` if any seed or fold fell back on 0.25."
    )


class CountCalls(Endpoint):
    @extend_schema(
        summary="Count the calls of runs that an older version scored",
        request=None,
        responses={202: JobSerializer},
    )
    def post(self, request: Request, id: int) -> Response:
        job = start_counting(self.find(Snapshot, id, Role.REVIEWER))
        return Response(JobSerializer(job).data, status=202)
