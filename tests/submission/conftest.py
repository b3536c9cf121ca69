import pytest

from arena.hosting.confinement import Confinement
from arena.hosting.sandbox import sandbox_problem
from arena.hosting.submission.shelf import Shelf


@pytest.fixture
def shelf(tmp_path):
    return Shelf(tmp_path / "results" / "shelf")


@pytest.fixture(params=[False, True], ids=["open", "sandboxed"])
def confinement(request, shelf):
    if request.param and (problem := sandbox_problem()):
        pytest.skip(f"there is no sandbox, as {problem}")
    return Confinement(sandboxed=request.param, hidden=(shelf.root.parent,))
