from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Project, Role
from annotations.projects import managing
from pipeline.detect.indications import MOST_SPECK_MM
from weldweb.api.annotations.classes import DefectClassSerializer
from weldweb.api.endpoint import Endpoint, FiniteFloatField, ModelSerializer, Serializer


class ProjectSerializer(ModelSerializer):
    role = serializers.ChoiceField(Role.choices, help_text="Yours.")
    film_count = serializers.IntegerField()
    read_count = serializers.IntegerField()
    label_count = serializers.IntegerField()
    classes = DefectClassSerializer(many=True)

    class Meta:
        model = Project
        fields = [
            *("id", "name", "description", "simulated", "blind_test_films", "role", "film_count"),
            *("read_count", "label_count", "classes", "speck_mm"),
        ]


class ProjectDetailsSerializer(Serializer):
    name = serializers.CharField(max_length=managing.MAX_NAME_LENGTH)
    description = serializers.CharField(max_length=2000, required=False, allow_blank=True)


class ProjectChangeSerializer(ProjectDetailsSerializer):
    blind_test_films = serializers.BooleanField(
        help_text="Whether test films are labelled without models' proposals."
    )
    speck_mm = FiniteFloatField(
        min_value=0,
        max_value=MOST_SPECK_MM,
        help_text="Round indications that are smaller need no decision. A promotion freezes it.",
    )


class BinQuery(Serializer):
    binned = serializers.BooleanField(default=False, help_text="List the bin instead.")


class ProjectEndpoint(Endpoint):
    def shown(self, id: int) -> ProjectSerializer:
        return ProjectSerializer(managing.projects_of(self.user.pk).get(pk=id))

    def answer(self, id: int, status: int = 200) -> Response:
        return Response(self.shown(id).data, status=status)


class Projects(ProjectEndpoint):
    @extend_schema(
        summary="List your projects", parameters=[BinQuery], responses=ProjectSerializer(many=True)
    )
    def get(self, request: Request) -> Response:
        binned = self.query(BinQuery)["binned"]
        rows = managing.projects_of(self.user.pk).filter(binned_at__isnull=not binned)
        return self.page(rows, ProjectSerializer)

    @extend_schema(
        summary="Create a project",
        request=ProjectDetailsSerializer,
        responses={201: ProjectSerializer},
    )
    def post(self, request: Request) -> Response:
        details = self.body(ProjectDetailsSerializer)
        return self.answer(managing.create_project(owner_id=self.user.pk, **details).pk, 201)


class ProjectDetail(ProjectEndpoint):
    @extend_schema(summary="Read a project", responses=ProjectSerializer)
    def get(self, request: Request, id: int) -> Response:
        self.require(id, Role.VIEWER)
        return self.answer(id)

    @extend_schema(
        summary="Change a project", request=ProjectChangeSerializer, responses=ProjectSerializer
    )
    def patch(self, request: Request, id: int) -> Response:
        project = self.project(id, Role.OWNER)
        changes = self.changes(ProjectChangeSerializer, self.shown(id))
        managing.update_project(project, user_id=self.user.pk, **changes)
        return self.answer(id)

    @extend_schema(summary="Move a project to the bin", responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        managing.set_project_binned(self.project(id, Role.OWNER), True)
        return Response(status=204)


class ProjectRestore(ProjectEndpoint):
    @extend_schema(
        summary="Take a project out of the bin", request=None, responses=ProjectSerializer
    )
    def post(self, request: Request, id: int) -> Response:
        managing.set_project_binned(self.project(id, Role.OWNER, even_binned=True), False)
        return self.answer(id)
