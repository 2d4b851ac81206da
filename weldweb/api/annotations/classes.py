from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import ClassPolarity, DefectClass, Role
from annotations.projects import classes
from annotations.projects.class_sets import CLASS_SETS, add_class_set
from weldweb.api.endpoint import Endpoint, ModelSerializer, Serializer


class DefectClassSerializer(ModelSerializer):
    iso_number = serializers.CharField(help_text="Its number in ISO 6520-1, or empty.")
    used = serializers.BooleanField(help_text="A class that labels have used can't be deleted.")

    class Meta:
        model = DefectClass
        fields = ["id", "index", "name", "polarity", "iso_number", "used"]


class ClassDetailsSerializer(ModelSerializer):
    iso_number = serializers.CharField(max_length=10, required=False, allow_blank=True)

    class Meta:
        model = DefectClass
        fields = ["name", "polarity", "iso_number"]
        extra_kwargs = {"polarity": {"required": False}}


class ReadyClassSerializer(Serializer):
    name = serializers.CharField()
    polarity = serializers.ChoiceField(ClassPolarity.choices)
    iso_number = serializers.CharField()


class ClassSetSerializer(Serializer):
    name = serializers.ChoiceField(list(CLASS_SETS))
    title = serializers.CharField(read_only=True)
    classes = ReadyClassSerializer(many=True, read_only=True)


class ClassSets(Endpoint):
    pagination_class = None

    @extend_schema(summary="List ready-made class sets", responses=ClassSetSerializer(many=True))
    def get(self, request: Request) -> Response:
        sets = [{"name": name, **each._asdict()} for name, each in CLASS_SETS.items()]
        return Response(ClassSetSerializer(sets, many=True).data)


class ProjectClassSet(Endpoint):
    @extend_schema(
        summary="Add a class set, in place of the two starting classes if those are unused",
        request=ClassSetSerializer,
        responses={204: None},
    )
    def post(self, request: Request, id: int) -> Response:
        add_class_set(self.project(id, Role.OWNER), **self.body(ClassSetSerializer))
        return Response(status=204)


class Classes(Endpoint):
    @extend_schema(
        summary="Add a class",
        request=ClassDetailsSerializer,
        responses={201: DefectClassSerializer},
    )
    def post(self, request: Request, id: int) -> Response:
        added = classes.add_class(self.project(id, Role.OWNER), **self.body(ClassDetailsSerializer))
        return Response(DefectClassSerializer(added).data, status=201)


class ClassDetail(Endpoint):
    @extend_schema(
        summary="Change a class", request=ClassDetailsSerializer, responses=DefectClassSerializer
    )
    def patch(self, request: Request, id: int) -> Response:
        defect_class = self.find(DefectClass, id, Role.OWNER)
        changes = self.changes(ClassDetailsSerializer, DefectClassSerializer(defect_class))
        classes.update_class(defect_class, **changes)
        return Response(DefectClassSerializer(defect_class).data)

    @extend_schema(summary="Delete a class that was never used", responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        classes.delete_class(self.find(DefectClass, id, Role.OWNER))
        return Response(status=204)
