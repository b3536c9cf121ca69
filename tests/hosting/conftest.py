import sys

import pytest

from arena.hosting.sandbox import sandbox_problem
from tests.support.referee import Referee


@pytest.fixture
def make_referee(tmp_path):
    """Takes the fields of a Confinement. By default it has the sandbox where there is one."""
    made = []

    def make(**confinement):
        if "sandboxed" not in confinement:
            confinement["sandboxed"] = sandbox_problem() is None
        made.append(Referee(tmp_path, **confinement))
        return made[-1]

    yield make
    for referee in made:
        referee.pool.clear()


@pytest.fixture
def referee(make_referee):
    return make_referee()


@pytest.fixture(params=["sandboxed", "unsandboxed"])
def sandboxed(request):
    if request.param == "sandboxed":
        request.getfixturevalue("needs_sandbox")
    return request.param == "sandboxed"


@pytest.fixture
def needs_linux():
    if sys.platform != "linux":
        pytest.skip("the limits and the fair clock need Linux")
