"""What studies, runs and leaderboard rows say of the library model behind them."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from weldweb.api.endpoint import ModelSerializer, Serializer
from weldweb.experiments.library_scoring import mapping_by_name
from weldweb.experiments.models import Study
from weldweb.library.models import LibraryModel


class ModelNameSerializer(ModelSerializer):
    class Meta:
        model = LibraryModel
        fields = ("id", "name", "sha256")


class MappedClassSerializer(Serializer):
    model_class = serializers.CharField()
    scored_as = serializers.CharField(allow_null=True, help_text="Null if it was left out.")


@extend_schema_field(MappedClassSerializer(many=True))
class ScoredMappingField(serializers.Field[Study, Any, Any, Any]):
    def to_representation(self, value: Study) -> list[dict[str, str | None]]:
        return [{"model_class": own, "scored_as": other} for own, other in mapping_by_name(value)]


def pictures_known_field(**options: Any) -> serializers.BooleanField:
    help_text = "If not, its model may have trained on these films, which flatters its scores."
    return serializers.BooleanField(help_text=help_text, **options)
