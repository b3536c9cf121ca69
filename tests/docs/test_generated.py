"""The pages that are written from the code are up to date."""

import subprocess
import sys

from scripts import generate_api, generate_reference


def test_the_command_reference_is_that_of_the_commands():
    """If not, run scripts/generate_reference.py."""
    assert generate_reference.PAGE.read_text("utf-8") == generate_reference.reference()


def test_the_table_of_settings_is_that_of_their_declarations():
    """If not, run scripts/generate_reference.py."""
    assert generate_reference.SETTINGS_PAGE.read_text("utf-8") == generate_reference.settings_page()


def test_the_public_surface_is_the_listed_one():
    """If something was added on purpose, run scripts/generate_api.py. Nothing may be removed."""
    script = "from scripts.generate_api import surface; print(surface(), end='')"
    root = generate_api.PAGE.parents[1]
    found = subprocess.check_output([sys.executable, "-c", script], cwd=root, text=True)
    assert found.splitlines() == generate_api.PAGE.read_text("utf-8").splitlines()
