"""The weld register, and the project's report header and limits."""

import io
import json
from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Project, Role
from pipeline.errors import InputError
from pipeline.formats.weld_lists import MAX_CELL_LENGTH, MAX_HEADING_LENGTH
from weldweb.api.endpoint import Endpoint, IdField, ModelSerializer, Serializer, one_line_field
from weldweb.api.inspection.films import MOST_DENSITY, MOST_MM, MOST_SNR, measure_field
from weldweb.api.inspection.welds import (
    CellsField,
    WeldDetailSerializer,
    WeldEndpoint,
    WeldSerializer,
)
from weldweb.inspection import register
from weldweb.inspection.models import InspectionSettings, Weld, WeldState, settings_of
from weldweb.inspection.welds import inspected_welds

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
MAX_LINES = 40


class WeldFilter(Serializer):
    search = one_line_field(200, required=False, help_text="Words in its id or any of its cells.")
    cells = serializers.CharField(
        max_length=4000, required=False, help_text='As JSON, such as `{"Welder": "K-12"}`.'
    )

    def validate_cells(self, text: str) -> Any:
        try:
            return CellsField().run_validation(json.loads(text))
        except ValueError:
            raise serializers.ValidationError("It is not JSON.") from None


class WeldStateFilter(WeldFilter):
    state = serializers.ChoiceField(WeldState.choices, required=False)
    is_changed = serializers.BooleanField(required=False)
    is_signed = serializers.BooleanField(required=False, help_text="It has a verdict.")
    is_reported = serializers.BooleanField(
        required=False, help_text="Its latest verdict is in a report on a batch."
    )
    films = serializers.CharField(
        max_length=4000, required=False, help_text="It has one of these films, such as `41,42`."
    )

    def validate_films(self, text: str) -> Any:
        return serializers.ListField(child=IdField()).run_validation(text.split(","))


class RepairRateQuery(WeldFilter):
    column = one_line_field(MAX_HEADING_LENGTH, required=False, help_text="Without it, one row.")


class NewWeldSerializer(Serializer):
    name = one_line_field(200)
    columns = CellsField(default=dict)


class WeldCountsSerializer(Serializer):
    not_shot = serializers.IntegerField()
    waiting = serializers.IntegerField()
    awaiting_repair = serializers.IntegerField()
    awaiting_retake = serializers.IntegerField()
    accepted = serializers.IntegerField()


class RegisterSerializer(Serializer):
    columns = serializers.ListField(child=serializers.CharField(), help_text="Its headings.")
    counts = WeldCountsSerializer()


class RepairRateSerializer(Serializer):
    value = serializers.CharField(help_text="Empty for the welds that have none.")
    welds = serializers.IntegerField()
    judged = serializers.IntegerField(help_text="Those that have been accepted or rejected.")
    repaired = serializers.IntegerField(help_text="Of those, the ones that needed a repair.")
    rate = serializers.FloatField(allow_null=True)


class NamedValueSerializer(Serializer):
    name = one_line_field(MAX_HEADING_LENGTH)
    value = one_line_field(MAX_CELL_LENGTH, allow_blank=True)


class LimitsSerializer(Serializer):
    name = one_line_field(100)
    when = serializers.ListField(
        child=NamedValueSerializer(),
        max_length=10,
        default=list,
        help_text="The cells that a weld must have. With none, they fit every weld.",
    )
    largest_mm = measure_field(MOST_MM)
    summed_length_mm = measure_field(MOST_MM, help_text="In any 100 mm, of all but pores.")
    pore_area_mm2 = measure_field(MOST_MM, help_text="In any 100 mm.")


class InspectionSettingsSerializer(ModelSerializer):
    exposure = serializers.ListField(child=NamedValueSerializer(), max_length=MAX_LINES)
    least_density = measure_field(MOST_DENSITY)
    most_density = measure_field(MOST_DENSITY)
    least_snr = measure_field(MOST_SNR)
    limits = serializers.ListField(
        child=LimitsSerializer(), max_length=200, help_text="The first that fit a weld apply."
    )
    last_report_number = serializers.IntegerField(read_only=True)

    class Meta:
        model = InspectionSettings
        fields = [
            *("report_prefix", "last_report_number", "company", "client", "procedure"),
            *("technique", "acceptance_criteria", "exposure", "wire_standard"),
            *("least_density", "most_density", "least_snr", "limits"),
        ]


class SettingsChangeSerializer(InspectionSettingsSerializer):
    def get_fields(self) -> Any:
        """Not `partial`, with which a line or a limit that is given could lack its own fields."""
        fields = super().get_fields()
        for field in fields.values():
            field.required = False
        return fields


class RegisterEndpoint(WeldEndpoint):
    def found(
        self, project: Project, query: dict[str, Any]
    ) -> tuple[QuerySet[Weld], dict[str, str]]:
        """The welds, and the cells that they must also have."""
        cells = query.get("cells", {})
        named = {*cells, *filter(None, [query.get("column")])}
        if unknown := named - set(settings_of(project.pk).columns):
            raise InputError(f"The register has no column {min(unknown)!r}.")
        return register.find_welds(project, self.user.pk, query), cells


class Welds(RegisterEndpoint):
    @extend_schema(
        summary="List welds",
        description="In the order that they were entered, or if waiting, most suspicious first.",
        parameters=[WeldStateFilter],
        responses=WeldSerializer(many=True),
    )
    def get(self, request: Request, id: int) -> Response:
        project, query = self.project(id), self.query(WeldStateFilter)
        ids = [id for (id,) in register.matching(*self.found(project, query), "pk")]
        if query.get("state") == WeldState.WAITING:
            ids = register.by_suspicion(project, ids)
        welds = inspected_welds(self.paginate_queryset(ids) or [])
        return self.get_paginated_response(WeldSerializer(welds, many=True).data)

    @extend_schema(
        summary="Add a weld to the register",
        request=NewWeldSerializer,
        responses={201: WeldDetailSerializer},
    )
    def post(self, request: Request, id: int) -> Response:
        project, body = self.project(id, Role.LABELLER), self.body(NewWeldSerializer)
        return self.answer(register.add_weld(project, **body).pk, status=201)


class WeldsTable(RegisterEndpoint):
    @extend_schema(
        summary="Download the register, as xlsx",
        parameters=[WeldStateFilter],
        responses={(200, XLSX): bytes},
    )
    def get(self, request: Request, id: int) -> FileResponse:
        project = self.project(id)
        book = register.as_workbook(project, *self.found(project, self.query(WeldStateFilter)))
        return FileResponse(
            io.BytesIO(book), as_attachment=True, filename="weld-register.xlsx", content_type=XLSX
        )


class Register(RegisterEndpoint):
    @extend_schema(
        summary="The register's columns, and how many welds are in each state",
        parameters=[WeldFilter],
        responses=RegisterSerializer,
    )
    def get(self, request: Request, id: int) -> Response:
        project = self.project(id)
        counts = register.state_counts(*self.found(project, self.query(WeldFilter)))
        return Response({"columns": settings_of(project.pk).columns, "counts": counts})


class RepairRates(RegisterEndpoint):
    @extend_schema(
        summary="The repair rate for each value of a column, highest first",
        parameters=[RepairRateQuery],
        responses=RepairRateSerializer(many=True),
    )
    def get(self, request: Request, id: int) -> Response:
        project, query = self.project(id), self.query(RepairRateQuery)
        rates = register.repair_rates(*self.found(project, query), query.get("column", ""))
        return self.page(rates, RepairRateSerializer)


class Settings(Endpoint):
    @extend_schema(
        summary="Read a project's report header and limits", responses=InspectionSettingsSerializer
    )
    def get(self, request: Request, id: int) -> Response:
        return Response(InspectionSettingsSerializer(settings_of(self.project(id).pk)).data)

    @extend_schema(
        summary="Change them. Signed verdicts keep what they were signed under",
        request=SettingsChangeSerializer,
        responses=InspectionSettingsSerializer,
    )
    def patch(self, request: Request, id: int) -> Response:
        project = self.project(id, Role.REVIEWER)
        register.change_settings(project, **self.body(SettingsChangeSerializer))
        return self.get(request, id)
