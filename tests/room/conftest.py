import pytest

from tests.room.meeting import Meeting


@pytest.fixture
def meeting(home):
    made = Meeting()
    yield made
    made.close()
