from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import ClassPolarity, Role
from annotations.review.readings import blind_films
from weldweb.api.annotations.boxes import BoxSerializer, RectangleSerializer, box_on
from weldweb.api.annotations.films import AsInSnapshotQuery, FilmEndpoint
from weldweb.api.endpoint import Endpoint, Serializer
from weldweb.api.jobs.progress import JobSerializer
from weldweb.experiments import contrast
from weldweb.experiments.models import ContrastSurvey, DefectContrast
from weldweb.experiments.preprocessing import picture_version

COLOURS = ["black", "white"]


class FiguresSerializer(Serializer):
    picture = serializers.CharField()
    contrast = serializers.FloatField(help_text="In 8-bit grey levels.")
    contrast_to_noise = serializers.FloatField()
    level = serializers.IntegerField(help_text="1 from 30 grey levels up, 2 from 15, or else 3.")
    weakened = serializers.BooleanField(help_text="Under half the film's contrast-to-noise.")
    erased = serializers.BooleanField(help_text="Under one grey level is left.")


class ProfileSerializer(Serializer):
    is_upright = serializers.BooleanField()
    start_px = serializers.FloatField()
    end_px = serializers.FloatField()
    values = serializers.ListField(child=serializers.FloatField())


class PictureMeasureSerializer(FiguresSerializer):
    channel = serializers.IntegerField(help_text="The one that serves the defect's polarity.")
    profile = ProfileSerializer()


class MeasureSerializer(Serializer):
    polarity = serializers.ChoiceField(COLOURS)
    pictures = PictureMeasureSerializer(many=True, help_text="Those that are ready.")


class MeasureQuery(RectangleSerializer):
    polarity = serializers.ChoiceField(ClassPolarity.choices, default=ClassPolarity.UNKNOWN)
    pictures = serializers.CharField(max_length=500, help_text="Names, parted by commas.")


class ContrastRowSerializer(Serializer):
    picture = serializers.CharField()
    title = serializers.CharField()
    polarity = serializers.ChoiceField(COLOURS)
    levels = serializers.ListField(child=serializers.IntegerField(), help_text="Levels 1, 2 and 3.")
    median_contrast = serializers.FloatField()
    median_contrast_to_noise = serializers.FloatField()
    weakened_count = serializers.IntegerField()
    erased_count = serializers.IntegerField()


class SurveySerializer(Serializer):
    id = serializers.IntegerField()
    job = JobSerializer()
    rows = ContrastRowSerializer(many=True)


class NewSurveySerializer(Serializer):
    recipes = serializers.ListField(child=serializers.CharField(), min_length=1, max_length=8)


class DefectQuery(Serializer):
    picture = serializers.CharField()
    polarity = serializers.ChoiceField(COLOURS, required=False)
    level = serializers.IntegerField(min_value=1, max_value=3, required=False)
    weakened = serializers.BooleanField(required=False)
    erased = serializers.BooleanField(required=False)


class DefectContrastSerializer(FiguresSerializer):
    film = serializers.IntegerField(source="film_id")
    film_name = serializers.CharField(source="film.name")
    picture_version = serializers.SerializerMethodField()
    box = BoxSerializer()
    polarity = serializers.ChoiceField(COLOURS)
    film_contrast = serializers.FloatField()
    film_contrast_to_noise = serializers.FloatField()

    def get_picture_version(self, defect: DefectContrast) -> str:
        return picture_version(defect.film)


class Measure(FilmEndpoint):
    @extend_schema(
        summary="A box's contrast and profile in several pictures",
        parameters=[MeasureQuery, AsInSnapshotQuery],
        responses=MeasureSerializer,
    )
    def get(self, request: Request, id: int) -> Response:
        film, query = self.shown_film(id), self.query(MeasureQuery)
        names = list(dict.fromkeys(query["pictures"].split(",")))
        return Response(
            contrast.measure_defect(film, box_on(film, query), query["polarity"], names)
        )


class Surveys(Endpoint):
    @extend_schema(
        summary="List contrast surveys, newest first", responses=SurveySerializer(many=True)
    )
    def get(self, request: Request, id: int) -> Response:
        return self.page(self.project(id).surveys.select_related("job"), SurveySerializer)

    @extend_schema(
        summary="Measure every label's contrast in each stage of some recipes",
        request=NewSurveySerializer,
        responses={201: SurveySerializer},
    )
    def post(self, request: Request, id: int) -> Response:
        project = self.project(id, Role.LABELLER)
        survey = contrast.start_survey(project, self.body(NewSurveySerializer)["recipes"])
        return Response(SurveySerializer(survey).data, status=201)


class SurveyDefects(Endpoint):
    @extend_schema(
        summary="The defects behind a cell of the table",
        parameters=[DefectQuery],
        responses=DefectContrastSerializer(many=True),
    )
    def get(self, request: Request, id: int) -> Response:
        defects = self.find(ContrastSurvey, id).defects.filter(**self.query(DefectQuery))
        seen = defects.exclude(film__in=blind_films(self.user.pk)).select_related("film")
        return self.page(seen, DefectContrastSerializer)
