from datetime import date

from shipreport.text import render


def test_a_week_in_june():
    text = "shipped,parcels\n2024-06-04,5\n2024-06-10,3\n2024-06-16,4\n"
    assert render(text, date(2024, 6, 10), date(2024, 6, 12)) == "2024-W24  week of 2024-06-10      7  +2"
