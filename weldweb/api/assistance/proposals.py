from typing import cast

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Role
from pipeline.formats.dataset import MAX_BOXES_PER_FILM
from weldweb.api.endpoint import Endpoint, Serializer
from weldweb.api.jobs.progress import JobSerializer
from weldweb.assistance.offers import OfferState, offer_for_labelling
from weldweb.assistance.origins import OriginKind, origins_of
from weldweb.assistance.proposals import Proposal, set_rejected
from weldweb.inspection.models import Inspection
from weldweb.inspection.welds import offer_for_inspection


class ModelProposalSerializer(Serializer):
    id = serializers.CharField(help_text="To accept it, save a label with this id.")
    x = serializers.FloatField(source="box.x")
    y = serializers.FloatField(source="box.y")
    width = serializers.FloatField(source="box.width")
    height = serializers.FloatField(source="box.height")
    class_id = serializers.IntegerField()
    score = serializers.FloatField()
    label_id = serializers.CharField(
        allow_null=True, help_text="The label that it became, or that boxes the same defect."
    )
    rejected = serializers.SerializerMethodField()

    def get_rejected(self, proposal: Proposal) -> bool:
        return proposal.rejection_id is not None


class OfferSerializer(Serializer):
    state = serializers.ChoiceField(
        OfferState.choices, help_text="While it is `searching`, wait for the job and ask again."
    )
    job = JobSerializer(allow_null=True)
    run = serializers.IntegerField(
        source="promotion.run_id", allow_null=True, help_text="Null for untrained candidates."
    )
    inspection = serializers.SerializerMethodField()
    threshold = serializers.FloatField(help_text="The least score that is worth showing at first.")
    proposals = ModelProposalSerializer(many=True)

    def get_inspection(self, offer: object) -> int | None:
        return cast(int | None, self.context["inspection_id"])


class RejectionSerializer(Serializer):
    ids = serializers.ListField(
        child=serializers.CharField(max_length=40), max_length=MAX_BOXES_PER_FILM
    )
    rejected = serializers.BooleanField(default=True, help_text="False takes rejections back.")


class OriginSerializer(Serializer):
    id = serializers.CharField(help_text="The label's.")
    kind = serializers.ChoiceField(OriginKind.choices)
    author = serializers.CharField(allow_null=True, help_text="Who first saved it.")
    created_at = serializers.DateTimeField()
    run = serializers.IntegerField(allow_null=True)
    score = serializers.FloatField(allow_null=True)
    adjusted = serializers.BooleanField(help_text="Its box differs from the proposal's.")


class Proposals(Endpoint):
    @extend_schema(
        summary="Get a model's proposals for a film, or its indications if it is under inspection",
        description="From then on the film can't be a test film. Test films get none.",
        request=None,
        responses=OfferSerializer,
    )
    def post(self, request: Request, id: int) -> Response:
        film = self.sighted_film(id, Role.LABELLER)
        inspection = Inspection.objects.filter(film=film).first()
        offer = offer_for_inspection(inspection) if inspection else offer_for_labelling(film)
        context = {"inspection_id": inspection and inspection.pk}
        return Response(OfferSerializer(offer, context=context).data)


class Rejections(Endpoint):
    @extend_schema(summary="Reject proposals", request=RejectionSerializer, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        film = self.sighted_film(id, Role.LABELLER)
        set_rejected(film, author_id=self.user.pk, **self.body(RejectionSerializer))
        return Response(status=204)


class Origins(Endpoint):
    pagination_class = None

    @extend_schema(
        summary="Where each of a film's labels came from", responses=OriginSerializer(many=True)
    )
    def get(self, request: Request, id: int) -> Response:
        return Response(OriginSerializer(origins_of(self.sighted_film(id)), many=True).data)
