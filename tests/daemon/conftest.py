import pytest

from tests.daemon.desk import Desk


@pytest.fixture
def desk(home):
    made = Desk()
    yield made
    made.close()
