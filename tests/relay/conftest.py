import pytest

from tests.relay.machines import Machines
from tests.relay.pair import Pair


@pytest.fixture
def pair(home):
    made = Pair(home)
    yield made
    made.close()


@pytest.fixture
def machines(home):
    made = Machines(home)
    yield made
    made.stop()
