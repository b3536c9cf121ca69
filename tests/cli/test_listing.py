import csv
import io

from hypothesis import example, given, settings
from hypothesis import strategies as st

from arena.cli.terminal import _csv_cell


@settings(derandomize=True, database=None)
@given(st.text('ab =+-@;,"\t\n'), st.sampled_from(",;\t"))
@example("x;=1+1", ";")
def test_no_cell_is_a_formula_whichever_separator_is_assumed(text, separator):
    line = f"1,{_csv_cell(text)},2"

    cells = [cell for row in csv.reader(io.StringIO(line), delimiter=separator) for cell in row]

    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]
    assert next(csv.reader(io.StringIO(line)))[1].replace("'", "") == text
