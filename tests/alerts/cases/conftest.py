import pytest

from tests.alerts.cases.builders import after, make_case


@pytest.fixture
def at(time_machine):
    """Moves the clock to so many hours after awareness. It starts at one."""

    def move(hours):
        time_machine.move_to(after(hours), tick=False)

    move(1)
    return move


@pytest.fixture
def case(at, project, engineer):
    return make_case(project, engineer)
