from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Role
from weldweb.api.accounts.users import IsAdministrator
from weldweb.api.endpoint import Endpoint, ModelSerializer, Serializer
from weldweb.audit import log
from weldweb.audit.models import Event, Topic


class EventDetailSerializer(Serializer):
    name = serializers.CharField()
    before = serializers.CharField(required=False, help_text="Only for a change.")
    value = serializers.CharField()


class EventSerializer(ModelSerializer):
    actor = serializers.CharField(help_text="Empty for a command, or if nobody was signed in.")
    via = serializers.CharField(help_text="The browser, a token or a command.")
    details = EventDetailSerializer(many=True)

    class Meta:
        model = Event
        fields = ["id", "at", "actor", "via", "address", "topic", "action", "subject", "details"]


class EventQuery(Serializer):
    search = serializers.CharField(required=False, max_length=200, help_text="Words to look for.")
    actor = serializers.CharField(required=False, max_length=150)
    topic = serializers.ChoiceField(Topic.choices, required=False)
    since = serializers.DateTimeField(source="at__gte", required=False)
    before = serializers.DateTimeField(source="at__lt", required=False)


class LogEndpoint(Endpoint):
    def events(self, id: int | None = None) -> QuerySet[Event]:
        project = None if id is None else self.project(id, Role.OWNER, even_binned=True)
        return log.events_of(project, **self.query(EventQuery))


class ProjectLog(LogEndpoint):
    @extend_schema(
        summary="A project's audit log, newest first",
        parameters=[EventQuery],
        responses=EventSerializer(many=True),
    )
    def get(self, request: Request, **path: Any) -> Response:
        return self.page(self.events(**path), EventSerializer)


class ProjectLogTable(LogEndpoint):
    @extend_schema(
        summary="A project's audit log, as CSV",
        parameters=[EventQuery],
        responses={(200, "text/csv"): bytes},
    )
    def get(self, request: Request, **path: Any) -> StreamingHttpResponse:
        return StreamingHttpResponse(
            log.as_csv(self.events(**path)),
            content_type="text/csv; charset=utf-8",
            headers={"Content-Disposition": content_disposition_header(True, "audit-log.csv")},
        )


@extend_schema_view(get=extend_schema(summary="The audit log of all that is in no project"))
class InstallationLog(ProjectLog):
    permission_classes = [IsAdministrator]


@extend_schema_view(get=extend_schema(summary="The audit log of all that is in no project, as CSV"))
class InstallationLogTable(ProjectLogTable):
    permission_classes = [IsAdministrator]
