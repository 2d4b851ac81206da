from django.http import FileResponse
from django.utils.text import slugify
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.films.gallery import films_by_id
from annotations.models import Role
from annotations.review.readings import blind_films
from annotations.storage.files import open_checked
from weldweb.api.accounts.passwords import checked_user
from weldweb.api.accounts.users import password_field
from weldweb.api.annotations.films import MAX_FILMS_AT_ONCE, FilmSerializer
from weldweb.api.endpoint import Endpoint, IdField, ModelSerializer, Serializer, one_line_field
from weldweb.api.jobs.progress import JobSerializer
from weldweb.inspection import welds
from weldweb.inspection.models import Decision, Inspection, Verdict
from weldweb.inspection.verdicts import sign


class WeldVerdictSerializer(ModelSerializer):
    signer = serializers.CharField(source="signer.username")
    version = serializers.CharField(help_text="The weld's, when it was signed.")
    inspection = serializers.IntegerField(help_text="Leads to the weld as it is now.")
    is_superseded = serializers.BooleanField()

    class Meta:
        model = Verdict
        fields = [
            *("id", "weld", "decision", "remarks", "reader", "signer", "signed_at", "version"),
            *("pdf_sha256", "inspection", "is_superseded"),
        ]


class WeldVerdictDetailSerializer(WeldVerdictSerializer):
    record = serializers.DictField(help_text="What the PDF says of the films and the model.")

    class Meta(WeldVerdictSerializer.Meta):
        fields = [*WeldVerdictSerializer.Meta.fields, "record"]


class WaitingWeldSerializer(Serializer):
    id = serializers.IntegerField(help_text="That of its first film's inspection.")
    name = serializers.CharField()
    film_ids = serializers.ListField(child=serializers.IntegerField())
    is_searched = serializers.BooleanField(help_text="The model has searched all its films.")
    is_searching = serializers.BooleanField()
    indication_count = serializers.IntegerField()
    top_score = serializers.FloatField()
    read_count = serializers.IntegerField()


class InspectedFilmSerializer(Serializer):
    film = FilmSerializer()
    run = serializers.IntegerField(
        source="inspection.promotion.run_id",
        allow_null=True,
        help_text="Null for a model of the library.",
    )
    model = serializers.CharField(
        source="inspection.promotion.name", help_text="Such as `run 7` or `model starter`."
    )
    job = JobSerializer(source="inspection.job", allow_null=True)
    is_blind = serializers.BooleanField(help_text="A test film, to be read without the model.")
    indication_count = serializers.IntegerField(
        source="search.indication_count", allow_null=True, help_text="Null until it is searched."
    )
    open_count = serializers.IntegerField(help_text="Those neither confirmed nor dismissed.")


class InspectedWeldSerializer(WaitingWeldSerializer):
    project = serializers.IntegerField(source="project_id")
    films = InspectedFilmSerializer(many=True)
    obstacle = serializers.CharField(allow_null=True, help_text="Why it can't be signed yet.")
    version = serializers.CharField()
    verdicts = WeldVerdictSerializer(many=True)


class NewInspectionSerializer(Serializer):
    films = serializers.ListField(child=IdField(), min_length=1, max_length=MAX_FILMS_AT_ONCE)


class SigningSerializer(Serializer):
    version = serializers.CharField(
        max_length=64, help_text="The weld's, as you saw it. If it has changed, you get 409."
    )
    decision = serializers.ChoiceField(Decision.choices)
    reader = one_line_field(150, help_text="Your name, as the report is to give it.")
    remarks = serializers.CharField(max_length=4000, allow_blank=True, default="")
    password = password_field()


class Inspections(Endpoint):
    @extend_schema(
        summary="The welds that await a verdict, most suspicious first",
        responses=WaitingWeldSerializer(many=True),
    )
    def get(self, request: Request, id: int) -> Response:
        waiting, hidden = welds.waiting_welds(self.project(id)), set(blind_films(self.user.pk))
        return self.page(
            [w for w in waiting if hidden.isdisjoint(w.film_ids)], WaitingWeldSerializer
        )

    @extend_schema(
        summary="Have the promoted model search films for inspection",
        request=NewInspectionSerializer,
        responses={204: None},
    )
    def post(self, request: Request, id: int) -> Response:
        project, body = self.project(id, Role.LABELLER), self.body(NewInspectionSerializer)
        welds.inspect_films(films_by_id(project, body["films"]), welds.inspecting_model(project))
        return Response(status=204)


class InspectionEndpoint(Endpoint):
    def sighted_weld(self, id: int, role: Role = Role.VIEWER) -> welds.Weld:
        weld = welds.weld_of(self.find(Inspection, id, role))
        self.refuse_second_reader(film__in=weld.film_ids)
        return weld

    def sighted_verdict(self, id: int) -> Verdict:
        verdict = self.find(welds.verdicts_in_full(), id)
        self.refuse_second_reader(film__verdicts=verdict)
        return verdict


class InspectionDetail(InspectionEndpoint):
    @extend_schema(summary="Read a weld under inspection", responses=InspectedWeldSerializer)
    def get(self, request: Request, id: int) -> Response:
        return Response(InspectedWeldSerializer(self.sighted_weld(id), context=self.context).data)


class InspectionVerdict(InspectionEndpoint):
    @extend_schema(
        summary="Sign a verdict on a weld, for good",
        description="It takes your password, so that no script with a token can sign.",
        request=SigningSerializer,
        responses={201: WeldVerdictSerializer},
    )
    def post(self, request: Request, id: int) -> Response:
        weld, body = self.sighted_weld(id, Role.REVIEWER), self.body(SigningSerializer)
        signer = checked_user(request, self.user.username, body.pop("password"))
        verdict = sign(weld, signer, **body)
        return Response(WeldVerdictSerializer(self.sighted_verdict(verdict.pk)).data, status=201)


class Verdicts(Endpoint):
    @extend_schema(
        summary="List signed verdicts, newest first", responses=WeldVerdictSerializer(many=True)
    )
    def get(self, request: Request, id: int) -> Response:
        rows = welds.verdicts_in_full().filter(project=self.project(id))
        return self.page(rows.exclude(films__in=blind_films(self.user.pk)), WeldVerdictSerializer)


class VerdictDetail(InspectionEndpoint):
    @extend_schema(summary="Read a signed verdict", responses=WeldVerdictDetailSerializer)
    def get(self, request: Request, id: int) -> Response:
        return Response(WeldVerdictDetailSerializer(self.sighted_verdict(id)).data)


class VerdictReport(InspectionEndpoint):
    @extend_schema(summary="Download a verdict's PDF", responses={(200, "application/pdf"): bytes})
    def get(self, request: Request, id: int) -> FileResponse:
        verdict = self.sighted_verdict(id)
        name = f"weld-{slugify(verdict.weld, allow_unicode=True)}-verdict-{verdict.pk}.pdf"
        subject = f"The signed report on weld {verdict.weld}"
        stream = open_checked(verdict.pdf_name, verdict.pdf_sha256, subject)
        return FileResponse(stream, as_attachment=True, filename=name)
