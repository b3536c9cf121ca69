"""The library names settings as Python does, and the command line as flags."""

import ast
import logging
import pickle
import re
from functools import cache, partial

import click
import pytest

from arena.cli import SUMMARIES
from arena.cli import arena as group
from arena.cli.terminal import flag_of, worded
from arena.errors import ArenaError, HostError, call, joined, keyword, prefixed, text_of
from arena.execution.workers import WorkerProcess
from arena.shipped import PACKAGE
from arena.submissions.file_store import FileStore

COMMANDS = {name: group.get_command(click.Context(group), name) for name in SUMMARIES}
FLAGS = {flag for command in COMMANDS.values() for each in command.params for flag in each.opts}
# They write pages and files whose readers type commands, whoever called the library.
FOR_A_TERMINAL = {
    "course/feedback.py",
    "games/openspiel/page.py",
    "protocols/reference.py",
    "web/signed_in/sign_in.py",
}


@cache
def texts_in_the_source():
    """Lists each file's name with its literal texts, but for the docstrings."""
    texts = []
    for path in PACKAGE.rglob("*.py"):
        name = path.relative_to(PACKAGE).as_posix()
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            if isinstance(node, ast.Constant) and node not in docstrings:
                texts.append((name, str(node.value)))
    return texts


@pytest.mark.parametrize(
    ("text", "in_python", "as_typed"),
    [
        ("raise " + keyword("max_deals") + ".", "raise `max_deals=`.", "raise --max-deals."),
        (keyword("force", True), "`force=True`", "--force"),
        (keyword("game", "a b"), "`game='a b'`", "--game 'a b'"),
        (call("void", 3, undo=True), "`void(3, undo=True)`", "`arena void 3 --undo`"),
        (call("submit", name=...), "`submit(name=...)`", "`arena submit --name`"),
        (call("retire", "a; rm"), "`retire('a; rm')`", "`arena retire 'a; rm'`"),
        (joined([keyword("a"), None, keyword("b")], " or "), "`a=` or `b=`", "--a or --b"),
        ("a bot's `jobs=`", "a bot's `jobs=`", "a bot's `jobs=`"),
    ],
)
def test_each_reader_gets_their_own_spelling(text, in_python, as_typed):
    text = pickle.loads(pickle.dumps(text))  # as from a worker
    assert (text, worded(text)) == (in_python, as_typed)


def test_an_error_keeps_its_parts_apart():
    error = ArenaError("It failed", hint="lower " + keyword("jobs") + ".", output="cc: `jobs=`")
    error = pickle.loads(pickle.dumps(error))
    assert error.settings == ["jobs"]
    assert str(error) == "It failed; lower `jobs=`.\ncc: `jobs=`"
    assert worded(error.text) == "It failed; lower --jobs.\ncc: `jobs=`"
    assert error.for_contestant == "It failed.\ncc: `jobs=`"
    assert ArenaError("It failed", hint="try again.").for_contestant == "It failed; try again."


def test_an_error_that_is_passed_on_keeps_its_parts():
    error = ArenaError("It failed", hint="lower " + keyword("jobs") + ".", output="cc")
    again = prefixed("On node1: ", error, HostError)
    assert type(again) is HostError
    assert worded(text_of(again)) == "On node1: It failed; lower --jobs.\ncc"
    assert again.for_contestant == "On node1: It failed.\ncc"
    assert text_of(prefixed("In line 3: ", ValueError("no date."))) == "In line 3: no date."


def test_what_a_worker_logs_still_names_its_settings(tmp_path, caplog, monkeypatch):
    log, worker = logging.getLogger("arena"), WorkerProcess(FileStore(tmp_path))
    monkeypatch.setattr(log, "handlers", [caplog.handler])
    monkeypatch.setattr(log, "propagate", False)
    try:
        worker.call(partial(log.warning, "100% busy; lower " + keyword("jobs") + "."))
        worker.call(partial(log.warning, "%d%% busy.", 100))
    finally:
        worker.dismiss()
        worker.wait()
    assert [worded(each.msg) for each in caplog.records] == [
        "100% busy; lower --jobs.",
        "100% busy.",
    ]


def test_nothing_below_the_command_line_names_a_flag():
    """A lone word is an argument of some other program."""
    texts = [
        (file, text)
        for file, text in texts_in_the_source()
        if " " in text and not file.startswith("cli/") and file not in FOR_A_TERMINAL
    ]
    assert [each for each in texts if FLAGS & set(re.findall(r"--[a-z-]+", each[1]))] == []


def test_every_setting_and_command_that_a_message_names_exists():
    source = "".join(path.read_text("utf-8") for path in PACKAGE.rglob("*.py"))
    settings = set(re.findall(r'\bkeyword\("(\w+)"', source))
    commands = set(re.findall(r'(?<!\.)\bcall\("(\w+)"', source))
    assert len(settings) > 10 and set(map(flag_of, settings)) <= FLAGS
    assert len(commands) > 5 and commands <= set(SUMMARIES)


def test_no_message_spells_a_setting_itself():
    assert [each for each in texts_in_the_source() if re.search(r"`[a-z_]+=", each[1])] == []
