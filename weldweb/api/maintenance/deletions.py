from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Role
from weldweb.api.annotations.films import MAX_FILMS_AT_ONCE
from weldweb.api.auditing import actor_of
from weldweb.api.endpoint import Endpoint, IdField, Serializer
from weldweb.audit.models import Topic
from weldweb.maintenance.deleting import delete_films, delete_project


class DeletionSerializer(Serializer):
    confirmation = serializers.CharField(max_length=200, help_text="The project's name.")


class FilmsDeletionSerializer(DeletionSerializer):
    ids = serializers.ListField(child=IdField(), min_length=1, max_length=MAX_FILMS_AT_ONCE)


class DeletedFilmsSerializer(Serializer):
    names = serializers.ListField(child=serializers.CharField())


class FilmsDeletion(Endpoint):
    @extend_schema(
        summary="Delete films in the bin for good",
        request=FilmsDeletionSerializer,
        responses=DeletedFilmsSerializer,
    )
    def post(self, request: Request, id: int) -> Response:
        names = delete_films(self.project(id, Role.OWNER), **self.body(FilmsDeletionSerializer))
        return Response({"names": names})


class ProjectDeletion(Endpoint):
    @extend_schema(
        summary="Delete a project in the bin for good",
        request=DeletionSerializer,
        responses={204: None},
    )
    def post(self, request: Request, id: int) -> Response:
        project = self.project(id, Role.OWNER, even_binned=True)
        delete_project(project, **self.body(DeletionSerializer))
        # No page shows its own log any more. By number, as administrators need not be members.
        actor_of(request).record(Topic.INSTALLATION, "Deleted a project for good", f"project {id}")
        return Response(status=204)
