import pytest

from arena.runtime.confinement import Confinement
from arena.runtime.sandbox import sandbox_problem
from arena.submissions.file_store import FileStore


@pytest.fixture
def file_store(tmp_path):
    return FileStore(tmp_path / "results" / "file_store")


@pytest.fixture(params=[False, True], ids=["open", "sandboxed"])
def confinement(request, file_store):
    if request.param and (problem := sandbox_problem()):
        pytest.skip(f"there is no sandbox, as {problem}")
    return Confinement(sandboxed=request.param, hidden=(file_store.root.parent,))
