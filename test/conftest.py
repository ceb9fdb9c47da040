import pytest

from bridge_bench import Bench, configure
from rig import Rig
from ros_stack import Stack, parts


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path) as rig:
        yield rig


@pytest.fixture
def bench(rig, tmp_path):
    """Start a bridge by itself, from a task, a bridge's settings and a robot's other keys."""
    return lambda *parts, **robot: rig.enter_context(Bench(configure(tmp_path, *parts, **robot)))


@pytest.fixture
def stack(rig):
    return rig.enter_context(Stack())


@pytest.fixture
def bridged(bench, stack):
    def start(*arguments, robot=None, **settings):
        return bench(*parts(*arguments, **settings), name=stack.name, **(robot or {}))

    return start
