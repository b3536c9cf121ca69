"""Compares two lists of the public surface, as scripts/generate_api.py writes them."""

import ast
import re
from itertools import zip_longest

_ITEM = re.compile(r"([^\s(]+)(\((?:[^()]|\([^()]*\))*\))?")


def breaks(released, current):
    """What a program written against `released` would miss in `current`."""
    then, now = _entries(released), _entries(current)
    found = []
    for name, members in then.items():
        if name not in now:
            found.append(f"{name} is gone")
            continue
        for member, signature in members.items():
            if member not in now[name]:
                found.append(f"{name} has lost {member}")
            elif signature and not _takes_the_same_calls(signature, now[name][member]):
                found.append(f"{name} no longer takes every call of {member}{signature}")
        order = [member for member in now[name] if member in members]
        # A dataclass's fields may be given by position.
        if re.fullmatch(r"arena[\w.]+", name) and order != sorted(order, key=[*members].index):
            found.append(f"{name} has its members in another order")
    return found


def _entries(text):
    """By name, each with its members' signatures. A function is its own one member."""
    entries = {}
    for line in text.splitlines():
        name, _, members = line.partition(":")
        if "(" in name:
            name, members = line.partition("(")[0], line
        if line and not line.startswith("#"):
            entries[name] = dict(_ITEM.findall(members))
    return entries


def _takes_the_same_calls(then, now):
    if not now:
        return False
    (old_order, old), (new_order, new) = _parameters(then), _parameters(now)
    return (
        new_order[: len(old_order)] == old_order
        and all(name in new and default in (None, new[name]) for name, default in old.items())
        and all(default or name in old for name, default in new.items())
    )


def _parameters(signature):
    """The names that may be given by position, and every name with its default or None."""
    arguments = ast.parse(f"def f{signature}: ...").body[0].args
    by_position = [*arguments.posonlyargs, *arguments.args]
    pairs = [*zip_longest(by_position[::-1], arguments.defaults[::-1])]
    pairs += zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
    order = [each.arg for each in by_position] + ["*"] * bool(arguments.vararg)
    return order, {each.arg: default and ast.unparse(default) for each, default in pairs}
