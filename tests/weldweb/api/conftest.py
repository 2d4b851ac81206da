import pytest
from rest_framework.test import APIClient

from annotations.models import Membership
from tests.support.installation import PASSWORD
from tests.support.scores import import_six_welds
from tests.support.site import score_as_if_trained
from weldweb.accounts.tokens import create_token
from weldweb.accounts.users import create_user


class JsonClient(APIClient):
    def __init__(self, user=None, **options):
        super().__init__(**options)
        self.default_format = "json"
        self.user = user
        if user:
            self.credentials(HTTP_AUTHORIZATION=f"Bearer {create_token(user, 'tests')[1]}")


@pytest.fixture
def client_as(project):
    """A client for a new account, with a role in the project or none."""

    def client_as(role, username=None, is_admin=False):
        user = create_user(username or role or "outsider", PASSWORD, is_admin)
        if role:
            Membership.objects.create(project=project, user=user, role=role)
        return JsonClient(user)

    return client_as


@pytest.fixture
def owner(client_as):
    return client_as("owner")


@pytest.fixture
def stranger(home):
    return JsonClient(enforce_csrf_checks=True)


@pytest.fixture
def scored_study(owner, project):
    """Starts a study of six welds, and scores its runs on `rows_for(run, entry)`."""
    import_six_welds(project)

    def scored_study(rows_for, **body):
        study = owner.post(f"/api/projects/{project.pk}/studies", {"preset": "smoke"} | body).json()
        score_as_if_trained(rows_for)
        return study

    return scored_study
