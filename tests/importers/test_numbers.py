from pathlib import Path

import pytest

from harness.importers.numbers import find_decimal_mark, read_number


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.200", "30"], [1.2, 30]),
        (["1,200", "0.5"], [1200, 0.5]),
        (["1,200", "0,5"], [1.2, 0.5]),
        (["1.200", "0,5"], [1200, 0.5]),
        (["1 200,5", "1'200"], [1200.5, 1200]),
        (["$1,20,000.5", "2 USD", "1e3"], [120000.5, 2, 1000]),
        (["n/a", "", "0"], [None, None, 0]),
    ],
)
def test_the_whole_file_decides_the_decimal_mark(cells, values):
    mark = find_decimal_mark(Path("table.csv"), set(cells))
    assert [read_number(cell, "cost_usd", mark) for cell in cells] == values
