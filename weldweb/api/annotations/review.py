from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Comment, FilmState, ReviewEvent, Role
from annotations.review import approving
from weldweb.api.annotations.boxes import SeenSerializer
from weldweb.api.annotations.films import FilmEndpoint, FilmSerializer
from weldweb.api.endpoint import Endpoint, FiniteFloatField, ModelSerializer, Serializer

MAX_COMMENT_LENGTH = 4000


class ReviewSerializer(SeenSerializer):
    verdict = serializers.ChoiceField(
        ["submitted", "approved", "sent_back"], help_text="All but the first need a reviewer."
    )
    comment = serializers.CharField(max_length=MAX_COMMENT_LENGTH, default="", allow_blank=True)


class ReviewEventSerializer(ModelSerializer):
    author = serializers.CharField(source="author.username", allow_null=True)

    class Meta:
        model = ReviewEvent
        fields = ["id", "kind", "revision", "author", "created_at"]


class CommentSerializer(ModelSerializer):
    text = serializers.CharField(max_length=MAX_COMMENT_LENGTH)
    x = FiniteFloatField(allow_null=True, default=None)
    y = FiniteFloatField(allow_null=True, default=None)
    author = serializers.CharField(source="author.username", read_only=True)

    class Meta:
        model = Comment
        fields = ["id", "text", "x", "y", "resolved", "author", "created_at"]
        read_only_fields = ["resolved"]


class CommentChangeSerializer(Serializer):
    resolved = serializers.BooleanField()


class Review(FilmEndpoint):
    @extend_schema(summary="A film's reviews", responses=ReviewEventSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        events = self.sighted_film(id).review_events.select_related("author")
        return self.page(events, ReviewEventSerializer)

    @extend_schema(
        summary="Submit, approve or send back a film",
        description="Sending back marks the film as unread, and the others as read.",
        request=ReviewSerializer,
        responses=FilmSerializer,
    )
    def post(self, request: Request, id: int) -> Response:
        film, body = self.sighted_film(id, Role.LABELLER), self.body(ReviewSerializer)
        if body["verdict"] != FilmState.SUBMITTED:
            self.require(film.project_id, Role.REVIEWER)
        approving.review_film(
            film, body["verdict"], body["revision"], self.user.pk, body["comment"]
        )
        return self.answer(film)

    @extend_schema(summary="Take back your submission", responses=FilmSerializer)
    def delete(self, request: Request, id: int) -> Response:
        film = self.sighted_film(id, Role.LABELLER)
        approving.take_back_submission(film, self.user.pk)
        return self.answer(film)


class Comments(Endpoint):
    @extend_schema(summary="List a film's comments", responses=CommentSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        return self.page(self.sighted_film(id).comments.select_related("author"), CommentSerializer)

    @extend_schema(
        summary="Comment on a film", request=CommentSerializer, responses={201: CommentSerializer}
    )
    def post(self, request: Request, id: int) -> Response:
        film = self.sighted_film(id, Role.LABELLER)
        comment = approving.add_comment(film, self.user.pk, **self.body(CommentSerializer))
        return Response(CommentSerializer(comment).data, status=201)


class CommentDetail(Endpoint):
    @extend_schema(
        summary="Resolve or reopen a comment",
        request=CommentChangeSerializer,
        responses=CommentSerializer,
    )
    def patch(self, request: Request, id: int) -> Response:
        comment = self.find(Comment, id, Role.LABELLER)
        self.sighted_film(comment.film_id)
        changes = self.changes(CommentChangeSerializer, CommentSerializer(comment), partial=False)
        comment.resolved = changes["resolved"]
        comment.save(update_fields=["resolved"])
        return Response(CommentSerializer(comment).data)
