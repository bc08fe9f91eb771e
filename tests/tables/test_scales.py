import pytest

from foretalk.domains.tables.scales import read_scale
from foretalk.runtime.errors import ForetalkError, Place

HERE = Place("dialogue.yaml", 4)


@pytest.mark.parametrize(
    ("text", "values", "word"),
    [
        ("1 to 3", ["1", "2", "3"], "three"),
        ("0.5 to 1.5 by 0.5", ["0.5", "1", "1.5"], "1.5"),
        ("80k to 100,000 by 10k", ["80000", "90000", "100000"], "100k"),
        ("$90 to 100 by $5", ["$90", "$95", "$100"], "100 dollars"),
        ("£1 to £1.50 by 0.5", ["£1", "£1.5"], "£1.50"),
        ("7pm to 19:45 every 15 min", ["19:00", "19:15", "19:30", "19:45"], "quarter to eight"),
        ("23:00 to 1:00 by 1 hour", ["23:00", "00:00", "01:00"], "1 am"),
        ("2028-02-28 to 2028-03-01", ["2028-02-28", "2028-02-29", "2028-03-01"], "the 1st of March"),
        (["Small", "Extra large"], ["small", "extra-large"], "Extra large"),
        (["12:00", "7:30 pm"], ["12:00", "19:30"], "half past seven"),
    ],
)
def test_values_and_spellings(text, values, word):
    scale = read_scale(text, HERE)
    assert scale.values == values and word in scale.words[values[-1]]


def test_no_two_values_share_a_spelling():
    times = read_scale("0:00 to 24:00 by 15", HERE)
    dates = read_scale("2027-03-03 to 2028-04-01", HERE, today="2027-03-03")
    for scale in (times, dates):
        ways = [way for each in scale.words.values() for way in each]
        assert len(ways) == len(set(ways))
    assert len(times.values) == 96 and "7:30" not in times.words["19:30"]
    assert "tomorrow" in dates.words["2027-03-04"] and "this Friday" in dates.words["2027-03-05"]
    assert "next Friday" in dates.words["2027-03-12"]


def test_selecting_values():
    dates = read_scale("2027-03-01 to 2027-03-09", HERE)
    assert dates.select("sunday to monday", HERE) == ["2027-03-01", "2027-03-07", "2027-03-08"]
    assert read_scale("12:00 to 14:00", HERE).select("1pm to 13:30, 12:00", HERE) == ["13:00", "13:30", "12:00"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("10 to 1", "low end must come first"),
        ("1 to 12:00", "is no scale"),
        ("01/02/2027 to 05/02/2027", "is no scale"),
        ("1 to 5 by 0", "is no step"),
        ("9:00 to 17:00 by 2 days", "is no step"),
        ("1 to 1000000", "limit of 10,000"),
        (["a", "A"], "twice"),
    ],
)
def test_a_bad_scale_gets_its_cause(text, message):
    with pytest.raises(ForetalkError, match=f"dialogue.yaml:4: .*{message}"):
        read_scale(text, HERE)


@pytest.mark.parametrize(
    ("scale", "cell", "value"),
    [
        ("€60 to €2000 by 0.5", "70,50 €", "€70.5"),
        ("€60 to €2000 by 0.5", "1,100", "€1100"),
        ("€60 to €2000 by 0.5", "$70", None),
        ("60 to 80 by 0.5", "7.05E+01", "70.5"),
        ("8:00 to 20:00", "2:30:00 PM", "14:30"),
        ("2027-06-01 to 2027-06-30", "6/2/2027", "2027-06-02"),
        ("2027-06-01 to 2027-06-30", "2nd June 2027", "2027-06-02"),
        ("2027-01-01 to 2027-06-30", "6/2/2027", None),
    ],
)
def test_cells_as_spreadsheets_write_them(scale, cell, value):
    assert read_scale(scale, HERE).find(cell) == value
