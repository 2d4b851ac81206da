from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from weldweb.api.accounts.users import IsAdministrator
from weldweb.api.endpoint import Endpoint, ModelSerializer, Serializer
from weldweb.jobs.models import Job, Queue, Worker
from weldweb.operations.activity import activity
from weldweb.operations.health import health
from weldweb.operations.usage import disk_usage


class HealthSerializer(Serializer):
    status = serializers.ChoiceField(["ok", "degraded", "down"])
    database = serializers.BooleanField()
    broker = serializers.BooleanField()
    disk = serializers.BooleanField(help_text="Whether the web server's disk has room.")
    short_worker = serializers.BooleanField()
    training_worker = serializers.BooleanField()


class WorkerSerializer(ModelSerializer):
    name = serializers.CharField(help_text="Its computer and process.")

    class Meta:
        model = Worker
        fields = ["name", "queue", "slots", "version", "disk_free_bytes", "started_at"]


class QueueLoadSerializer(Serializer):
    name = serializers.ChoiceField(Queue.choices)
    slots = serializers.IntegerField(help_text="0 when no worker is listening.")
    running = serializers.IntegerField()
    waiting = serializers.IntegerField(help_text="For a worker, and not for another job.")
    waiting_since = serializers.DateTimeField(allow_null=True)
    failed_lately = serializers.IntegerField(help_text="In the last 24 hours.")


class RunningJobSerializer(ModelSerializer):
    class Meta:
        model = Job
        fields = ["id", "kind", "worker", "attempt", "progress", "seconds_left"]


class ActivitySerializer(Serializer):
    workers = WorkerSerializer(many=True)
    queues = QueueLoadSerializer(many=True)
    running = RunningJobSerializer(many=True)


class DiskPartSerializer(Serializer):
    title = serializers.CharField()
    place = serializers.CharField(help_text="disk, S3 or PostgreSQL.")
    size_bytes = serializers.IntegerField()
    limit_bytes = serializers.IntegerField(allow_null=True)


class DiskUsageSerializer(Serializer):
    total_bytes = serializers.IntegerField(help_text="Of the web server's disk.")
    free_bytes = serializers.IntegerField()
    parts = DiskPartSerializer(many=True)


class Health(Endpoint):
    authentication_classes = []
    permission_classes = [AllowAny]

    @extend_schema(
        summary="Whether the server and what it needs are working",
        description="503 means that labels can't be saved.",
        responses={200: HealthSerializer, 503: HealthSerializer},
    )
    def get(self, request: Request) -> Response:
        found = health()
        status = 503 if found["status"] == "down" else 200
        return Response(HealthSerializer(found).data, status, headers={"Cache-Control": "no-store"})


class Activity(Endpoint):
    permission_classes = [IsAdministrator]

    @extend_schema(summary="Workers, queues and running jobs", responses=ActivitySerializer)
    def get(self, request: Request) -> Response:
        return Response(ActivitySerializer(activity()).data)


class DiskUsage(Endpoint):
    permission_classes = [IsAdministrator]

    @extend_schema(summary="What takes up the disk", responses=DiskUsageSerializer)
    def get(self, request: Request) -> Response:
        return Response(DiskUsageSerializer(disk_usage()).data)
