"""Runs buf on the proto files."""

import shutil
import subprocess
import sysconfig

import pytest

from arena.shipped import shipped


def buf(*arguments):
    program = shutil.which("buf", path=sysconfig.get_path("scripts")) or shutil.which("buf")
    if not program:
        pytest.skip("buf is not installed")
    return subprocess.run([program, *arguments], cwd=shipped("proto"), capture_output=True)
