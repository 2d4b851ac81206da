"""Turns a request that succeeded into an event, by the rules."""

import re
from typing import Any

from django.db.models import Model
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from annotations.models import Film
from weldweb.accounts.models import ApiToken, User
from weldweb.api.audit_rules import NO_RULE, ROWS, RULES, Body, Rule
from weldweb.audit.log import Actor
from weldweb.audit.models import Topic
from weldweb.audit.subjects import changes_since, name_of, project_of


def actor_of(request: Request) -> Actor:
    """After a sign-in, the new user. After a sign-out, still the one who left."""
    user = request._request.user if request._request.user.is_authenticated else request.user
    via = name_of(request.auth) if isinstance(request.auth, ApiToken) else "browser"
    return Actor(user.get_username(), via, request.META.get("REMOTE_ADDR", ""))


class Audit:
    """Made before the view runs, while the subject is still as it was."""

    def __init__(self, request: Request, id: int | None) -> None:
        assert request.resolver_match
        route = re.sub(r"<\w+:(\w+)>", r"{\1}", request.resolver_match.route).removeprefix("api/")
        operation = f"{'GET' if request.method == 'HEAD' else request.method} {route}"
        is_quiet = request.method in SAFE_METHODS or operation in NO_RULE
        self._request = request
        self._rule = RULES.get(operation, None if is_quiet else Rule(Topic.SETTINGS, operation))
        model = ROWS.get(route.partition("/")[0]) if self._rule and id else None
        self._row = model._default_manager.filter(pk=id).first() if model else None
        # Now, as the view may delete them.
        self._subject = name_of(self._row) if self._row else ""
        self._project = project_of(self._row) if self._row else None

    def record(self, body: Body, answer: Any) -> None:
        if self._rule is None or not (actor := actor_of(self._request)).name:
            return
        rule = self._rule if isinstance(self._rule, Rule) else self._rule(body)
        known = {**(answer if isinstance(answer, dict) else {}), **body}
        details = dict(_named(name, known[name]) for name in rule.keeps.split() if name in known)
        subject, project = self._subject, self._project
        if rule.makes:
            made: Model = rule.makes._default_manager.get(pk=answer["id"])
            subject, project = name_of(made), project or project_of(made)
        elif self._row:
            details |= changes_since(self._row)
        actor.record(rule.topic, rule.action, subject, project, details)


def _named(field: str, value: Any) -> tuple[str, Any]:
    """An id says nothing once its row is gone."""
    if field in ("ids", "films"):
        return "films", list(Film.objects.filter(pk__in=value).values_list("name", flat=True))
    if field == "assignee_id":
        return "assignee", User.objects.filter(pk=value or 0).first()
    return field, value
