import pytest

from tests.support.inspection import Reader


@pytest.fixture
def reader(owner, project):
    return Reader(owner, project)
