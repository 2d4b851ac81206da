from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Role, Snapshot
from weldweb.api.annotations.snapshots import SnapshotNameSerializer
from weldweb.api.endpoint import Endpoint, IdField, Serializer
from weldweb.api.jobs.progress import JobSerializer
from weldweb.experiments import rescoring
from weldweb.experiments.models import Study


class RescoringSerializer(Serializer):
    study = IdField()


class RescoringProgressSerializer(Serializer):
    study = serializers.IntegerField(source="study_id")
    snapshot = SnapshotNameSerializer()
    run_count = serializers.IntegerField()
    scored_count = serializers.IntegerField()
    progress = serializers.FloatField(help_text="From 0 to 1.")
    job = JobSerializer(help_text="The step that it is at. Its state is that of the whole.")


class Rescore(Endpoint):
    pagination_class = None

    @extend_schema(
        summary="Score another snapshot's study on this one",
        description="Runs that are being scored on it already keep their jobs.",
        request=RescoringSerializer,
        responses={201: JobSerializer(many=True)},
    )
    def post(self, request: Request, id: int) -> Response:
        snapshot, body = self.find(Snapshot, id, Role.REVIEWER), self.body(RescoringSerializer)
        study = get_object_or_404(snapshot.project.studies, pk=body["study"])
        jobs = rescoring.start_rescoring(study, snapshot)
        return Response(JobSerializer(jobs, many=True).data, status=201)


class Rescorings(Endpoint):
    pagination_class = None

    @extend_schema(
        summary="How far each rescoring has come, the latest last",
        responses=RescoringProgressSerializer(many=True),
    )
    def get(self, request: Request, id: int) -> Response:
        found = rescoring.rescorings_in(self.project(id))
        return Response(RescoringProgressSerializer(found, many=True).data)


class RescoringCancel(Endpoint):
    @extend_schema(summary="Stop rescoring a study", request=None, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        rescoring.cancel_rescoring(self.find(Study, id, Role.REVIEWER))
        return Response(status=204)
