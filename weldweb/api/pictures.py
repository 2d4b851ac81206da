from functools import partial
from pathlib import PurePosixPath
from typing import TypeVar

from django.http import FileResponse, HttpResponse, HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import pictures
from annotations.models import Film
from annotations.storage import open_stored
from pipeline.films import level_count
from pipeline.preprocess import Recipe, recipe_named
from weldweb.api.endpoint import Endpoint, Shape
from weldweb.api.films import picture_version
from weldweb.api.jobs import JobSerializer
from weldweb.experiments import preprocessing

VERSION = OpenApiParameter("v", str, description="The film's `picture_version`.")

Answer = TypeVar("Answer", bound=HttpResponseBase)


class PicturesWantedSerializer(Shape):
    recipes = serializers.ListField(child=serializers.CharField(), max_length=20)


class PicturesSerializer(Shape):
    ready = serializers.ListField(child=serializers.CharField())
    job = JobSerializer(allow_null=True, help_text="Makes those that are not ready.")


class PictureEndpoint(Endpoint):
    def keepable(self, response: Answer, film: Film) -> Answer:
        is_current = self.request.query_params.get("v") == picture_version(film)
        lifetime = "max-age=86400, immutable" if is_current else "no-store"
        response["Cache-Control"] = f"private, {lifetime}"
        return response

    def prepared_recipe(self, film: Film, name: str) -> Recipe:
        _, recipe = recipe_named(name)
        if not preprocessing.is_cached(film, recipe):
            raise NotFound(f"The {name} picture is not ready. Ask for it with POST to pictures.")
        return recipe


class Thumbnail(PictureEndpoint):
    @extend_schema(
        summary="A film's thumbnail", parameters=[VERSION], responses={(200, "image/jpeg"): bytes}
    )
    def get(self, request: Request, id: int) -> HttpResponse:
        film = self.find(Film, id)
        jpeg = pictures.thumbnail(film).read_bytes()
        return self.keepable(HttpResponse(jpeg, content_type="image/jpeg"), film)


class Tile(PictureEndpoint):
    @extend_schema(
        summary="A lossless tile",
        description="Bare little-endian samples, row by row. The picture `film` has one uint16 a "
        "pixel, in film polarity; a recipe's has three uint8. Each level halves the one before.",
        parameters=[VERSION],
        responses={(200, "application/octet-stream"): bytes},
    )
    def get(
        self, request: Request, id: int, picture: str, level: int, column: int, row: int
    ) -> HttpResponse:
        film = self.find(Film, id)
        if level >= level_count(film.width, film.height):
            raise NotFound("The picture has no such level.")
        if picture == "film":
            key, pixels = pictures.picture_key(film), partial(pictures.film_pixels, film)
        else:
            recipe = self.prepared_recipe(film, picture)
            key = preprocessing.recipe_key(film, recipe)
            pixels = partial(preprocessing.cached_picture, film, recipe)
        tile = pictures.tile(key, pixels, level, column, row)
        if not tile.size:
            raise NotFound("The picture has no such tile.")
        samples = tile.astype("<u2" if picture == "film" else "u1", copy=False).tobytes()
        return self.keepable(HttpResponse(samples, content_type="application/octet-stream"), film)


class Pictures(Endpoint):
    @extend_schema(
        summary="Apply recipes to a film",
        request=PicturesWantedSerializer,
        responses=PicturesSerializer,
    )
    def post(self, request: Request, id: int) -> Response:
        film, names = self.find(Film, id), self.body(PicturesWantedSerializer)["recipes"]
        recipes = {name: recipe_named(name)[1] for name in names}
        ready = [name for name in recipes if preprocessing.is_cached(film, recipes[name])]
        is_done = len(ready) == len(recipes)
        job = None if is_done else preprocessing.request_pictures(film, list(recipes.values()))
        return Response(PicturesSerializer({"ready": ready, "job": job}).data)


class Picture(PictureEndpoint):
    @extend_schema(
        summary="A recipe's picture of the whole film",
        parameters=[VERSION],
        responses={(200, "image/png"): bytes},
    )
    def get(self, request: Request, id: int, recipe: str) -> FileResponse:
        film = self.find(Film, id)
        stream = open_stored(preprocessing.cached_name(film, self.prepared_recipe(film, recipe)))
        name = f"{PurePosixPath(film.name).stem}-{recipe}.png"
        return self.keepable(FileResponse(stream, filename=name), film)
