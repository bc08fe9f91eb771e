"""Numbers, times, dates and typos, which need no model."""

import pytest

from foretalk.language.reading.dates import Day
from foretalk.language.reading.quantities import find_quantities
from foretalk.language.reading.splitting import split
from foretalk.language.reading.tokens import Speller, tokenize


def words(text):
    return [token.word for token in tokenize(text)]


@pytest.mark.parametrize(
    ("text", "kind", "number", "times"),
    [
        ("7", "number", 7, ["07:00", "19:00"]),
        ("7.30 P.M", "time", None, ["19:30"]),
        ("half past seven in the evening", "time", None, ["19:30"]),
        ("evening 6:15", "time", None, ["18:15"]),
        ("quarter to one", "time", None, ["00:45", "12:45"]),
        ("06:30 PM", "time", None, ["18:30"]),
        ("12 am", "time", None, ["00:00"]),
        ("12 noon", "time", None, ["12:00"]),
        ("19 : 30", "time", None, ["19:30"]),
        ("a hundred and twenty-five", "number", 125, []),
        ("one eighty", "number", 180, []),
        ("$2,500", "money", 2500, []),
        ("52.5k euros", "money", 52500, []),
        ("four of us", "people", 4, []),
        ("2 adults and a child", "people", 3, []),
        ("my wife and I", "people", 2, []),
        ("an hour and a half", "duration", 1.5, ["01:30"]),
        ("415-555-0182", "phone", None, []),
    ],
)
def test_a_quantity_and_its_kind(text, kind, number, times):
    (found,) = find_quantities(words(text))
    assert found[:4] == (0, len(words(text)), kind, number)
    assert sorted(f"{each // 60:02}:{each % 60:02}" for each in found.minutes) == times


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("the 10th of March", Day(month=3, day=10)),
        ("Friday, March 5, 2027", Day(4, 3, 5)),
        ("Tuesday next week", Day(1, next_week=True)),
        ("the day after tomorrow", Day(from_today=2)),
        ("eight days from now", Day(from_today=8)),
        ("2027-03-01", Day(0, 3, 1)),
    ],
)
def test_a_date_is_no_time(text, day):
    assert [each.date for each in find_quantities(words(text))] == [day]


@pytest.mark.parametrize("text", ["that one", "got one?", "one of them", "may I", "I sat down", "seat A16"])
def test_words_that_are_no_quantity(text):
    assert not find_quantities(words(text))


@pytest.mark.parametrize(
    "cut",
    [
        "no / i need it",
        "no problem",
        "the bar is not available / sir",
        "deal / as long as you pay",
        "ok / keep it / ice",
        "let me check if it is free",
        "160 is the lowest i can go",
    ],
)
def test_clauses(cut):
    said = cut.replace("/ sir", ", sir").replace("/ ice", ". ice ?").replace("/ ", "").split()
    assert " / ".join(" ".join(said[each.start : each.end]) for each in split(said)) == cut


@pytest.mark.parametrize(
    ("text", "mended"),
    [("is thre room for thre", "is there room for three"), ("the barr", "the bar"), ("for Thre", "for three")],
)
def test_typos(text, mended):
    speller = Speller({"there": 99, "room": 1}, ["bar"], {"is", "for", "the", "barr"})
    assert [token.word for token in speller.mend(tokenize(text), text)] == mended.split()
