"""How boxes are written in requests and answers."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotations.models import Film, LabelRevision
from pipeline.boxes import Box
from pipeline.errors import InputError
from pipeline.formats.dataset import MAX_BOXES_PER_FILM
from weldweb.api.endpoint import FiniteFloatField, ModelSerializer, Serializer


class RectangleSerializer(Serializer):
    x = FiniteFloatField()
    y = FiniteFloatField()
    width = FiniteFloatField()
    height = FiniteFloatField()


class BoxSerializer(RectangleSerializer):
    # A model's proposal, or an entry in a project's list of labels, may be saved as it is.
    echoed = (
        *("score", "label_id", "proposer", "is_speck", "looks_like", "dismissed", "rejected"),
        *("film", "film_name", "mm_per_px", "scale_at_detector", "picture_version"),
    )

    id = serializers.CharField(max_length=40, help_text="Yours to choose; saves merge by it.")
    class_id = serializers.IntegerField(
        allow_null=True, help_text="Null marks a region that training and scoring ignore."
    )
    uncertain = serializers.BooleanField(default=False)


@extend_schema_field(BoxSerializer(many=True))
class StoredBoxesField(serializers.JSONField):
    """They are stored just as they are answered, which spares a film's thousands of fields."""


class VersionSerializer(ModelSerializer):
    boxes = StoredBoxesField()

    class Meta:
        model = LabelRevision
        fields = ["number", "is_read", "boxes", "created_at"]


class LabelSaveSerializer(Serializer):
    echoed = ("number", "created_at", "author", "outside_region", "film")

    base_revision = serializers.IntegerField(min_value=0)
    is_read = serializers.BooleanField()
    boxes = serializers.ListField(child=BoxSerializer(), max_length=MAX_BOXES_PER_FILM)


class SeenSerializer(Serializer):
    revision = serializers.IntegerField(
        min_value=0, help_text="The newest that you have seen. If there is a newer, you get 409."
    )


def box_on(film: Film, fields: dict[str, Any]) -> Box:
    box = Box(*(fields[side] for side in Box._fields)).clipped(Box(0, 0, film.width, film.height))
    if box is None:
        raise InputError("The box has no area inside the film.")
    return box
