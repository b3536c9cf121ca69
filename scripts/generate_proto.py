"""Writes the Python code for every proto file under a folder. Run it through `tox -e proto`."""

import subprocess
import sys
from pathlib import Path

source, target = sys.argv[1:]
files = sorted(str(path) for path in Path(source).rglob("*.proto"))
outputs = [f"--python_out={target}", f"--pyi_out={target}"]
subprocess.run(
    [sys.executable, "-m", "grpc_tools.protoc", f"--proto_path={source}", *outputs, *files],
    check=True,
)
