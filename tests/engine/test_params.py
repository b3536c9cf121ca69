import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.engine.params import Param, read_values, spell_values, split_values
from arena.errors import ArenaError

DECLARED = {"caution": Param(0.5, low=0, high=1), "K": Param(2, low=-5, high=5)}


@settings(derandomize=True)
@given(st.floats(0, 1), st.integers(-5, 5))
def test_values_are_read_as_they_were_spelled(caution, k):
    values = read_values(f"caution={caution},K={k}", DECLARED, "mine")
    assert {"caution": 0.5, "K": 2} | dict(values) == {"caution": caution, "K": k}
    base, spelled = split_values(spell_values("mine", values))
    assert (base, read_values(spelled, DECLARED, base)) == ("mine", values)


@pytest.mark.parametrize(
    "typed", ["caution=.7,K=3", "K=3.0, caution = 7e-1", "K=+3,caution=0.70,", " K=3 ,caution=0.7"]
)
def test_values_have_one_spelling_however_they_are_typed(typed):
    assert spell_values("mine", read_values(typed, DECLARED, "mine")) == "mine:K=3,caution=0.7"


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("cation=1", "no parameter 'cation'; did you mean"),
        ("caution=1.5", "give a number from 0 to 1"),
        ("caution=nan", "give a number from 0 to 1"),
        ("caution=", "give a number from 0 to 1"),
        ("K=2.5", "give a whole number from -5 to 5"),
        ("K=1,K=2", "given twice"),
        ("caution=0,7", "with a point for decimals"),
    ],
)
def test_a_wrong_value_is_refused_with_its_cause(typed, words):
    with pytest.raises(ArenaError, match=words):
        read_values(typed, DECLARED, "mine")


@pytest.mark.parametrize(
    ("default", "low", "high"),
    [(2, 0, 1), (1, 1, 1), (0, 1, -1), (True, 0, 1), ("1", 0, 2), (0, 0, float("inf"))],
)
def test_a_declaration_needs_a_default_within_a_range(default, low, high):
    with pytest.raises(ValueError, match="a parameter's default"):
        Param(default, low=low, high=high)


@pytest.mark.parametrize("bot", ["mine.py", "a:b", "runs:1/x=1", ":x=1"])
def test_a_colon_alone_sets_nothing(bot):
    assert split_values(bot) == (bot, "")
