"""Tables as people save them."""

import csv
import io
import json
import unicodedata

import pytest
from table_samples import HOTELS, stay

from foretalk.domains.tables.sheets import read_sheet
from foretalk.runtime.errors import ForetalkError, Place
from foretalk.runtime.source import Source

CLEAN = 'name,area,note\nCafé Léon,north,"small, quiet"\nThe Mill,south,\n'
ROWS = [
    {"name": ("Café Léon",), "area": ("north",), "note": ("small, quiet",)},
    {"name": ("The Mill",), "area": ("south",)},
]
RECORDS = [
    {"name": "Café Léon", "area": "north", "note": "small, quiet"},
    {"name": "The Mill", "area": "south", "note": None},
]


def cells(text, name="t.csv", needed=("name", "area")):
    return [row.cells for row in read_sheet(Source(name, text), needed, Place("dialogue.yaml", 3)).rows]


def delimited(delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(csv.reader(io.StringIO(CLEAN)))
    return text.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN + "Total:,,2\n",
        delimited(";"),
        delimited("\t"),
        delimited("|"),
        "sep=;\n" + delimited(";"),
        "Our venues, spring, by name\n\n" + CLEAN,
        "Our venues;;\n;;\n" + delimited(";") + ";;\n\n",
        CLEAN.replace("name,area,note", " Name , AREA,Note,,").replace("\nThe", "\n\n , ,\nname,area,note,,\nThe"),
        CLEAN.replace("south,", "south").replace(",north,", ", north\xa0, "),
        CLEAN.replace("south,", "south,N/A"),
        "".join(f",{line}\n" for line in CLEAN.splitlines()),
        unicodedata.normalize("NFD", CLEAN),
    ],
)
def test_csv_gives_the_same_rows_however_it_was_saved(text):
    assert cells(text) == ROWS


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RECORDS, indent=1),
        "\n".join(map(json.dumps, RECORDS)) + "\n\n",
        json.dumps({"count": 2, "venues": RECORDS}),
        json.dumps({each["name"]: {"area": each["area"], "note": each["note"]} for each in RECORDS}),
    ],
)
def test_json_gives_the_same_rows_in_each_usual_shape(text):
    assert cells(text, "t.json") == ROWS


def test_json_keeps_numbers_as_written_and_lists_as_several_values():
    text = '[{"name": 7, "area": ["north", "east"], "rate": 9.50, "pool": true, "place": {"x": 1}}]'
    assert cells(text, "t.json") == [{"name": ("7",), "area": ("north", "east"), "rate": ("9.50",), "pool": ("yes",)}]


def test_a_title_that_is_a_column_s_name_is_not_the_header():
    assert cells("Name\n" + CLEAN, needed=["name"]) == ROWS


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.csv", CLEAN.replace("area", "aera"), "dialogue.yaml:3: t.csv has no column 'area'; did you mean 'aera'"),
        ("t.csv", CLEAN.replace('"', ""), "t.csv:2: has 4 cells, but the header has 3"),
        ("t.csv", CLEAN.replace('quiet"', "quiet"), "t.csv:2: is not valid CSV"),
        ("t.csv", CLEAN.replace("note", "Area"), "t.csv:1: two columns are called 'area'"),
        ("t.csv", CLEAN.replace("é", "\ufffd"), "t.csv:2: is not UTF-8"),
        ("t.csv", "name,area\n\n", "t.csv: has no rows"),
        ("t.csv", "", "t.csv: has no rows"),
        ("t.json", '[{"name": "a"},\n]', "t.json:2: is not valid JSON"),
        ("t.json", '["a", "b"]', "expected one list of rows"),
    ],
)
def test_a_bad_table_gets_its_cause(name, text, message):
    with pytest.raises(ForetalkError, match=message):
        cells(text, name)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("the grand,south,80,no", r"line 26: 'the grand' also stands on line 2.*\{name\} in \{area\}"),
        (",south,80,no", "line 26: 'name' is empty"),
        ("Annexe,south,85,no", r"line 26: '85' is not on the scale 'rate', from \$60 to \$120"),
        ("Annexe,south,80,perhaps", "line 26: 'parking' must say yes or no"),
    ],
)
def test_a_bad_row_is_named(row, message):
    with pytest.raises(ForetalkError, match=message):
        stay(hotels=f"{HOTELS}{row}\n")


def test_repeated_rows_letter_case_and_empty_cells():
    domain = stay(hotels=HOTELS + "THE GRAND,North,120,yes\nAnnexe,,$80,\nNorth,Old Town,60,no\n")
    members = domain.definition.vocabulary.members
    assert members("area") == ["area-north", "south", "east", "old-town"]
    assert len(members("hotel")) == 26 and domain.words["hôtel-1"] == ["Hôtel 1"]
    found = domain.look_up(1, {"facts": [], "vector": [], "seed": 0}, "find-hotel", {"hotel": "ANNEXE"})
    assert found == [{"hotel": "annexe", "rate": "$80", "name": "Annexe"}]


def test_rows_can_be_named_by_several_columns_and_cells_can_hold_several_values():
    naming = ("{file: hotels.csv,", '{file: hotels.csv, name: "{name} ({area})", separator: /,')
    unpinned = [
        ("(:constants the-grand - hotel)", ""),
        ("(not (offered the-grand))", ""),
        ('"Hôtel 1"', '"Mill (east)"'),
    ]
    table = "name,area,rate,parking\nMill,east,60,no\nMill,north/south,80,no\n"
    domain = stay(naming, *unpinned, ('"the grand"', '"mill east"'), hotels=table)
    assert domain.words["mill-north-south"] == ["Mill (north/south)"]
    (row,) = domain.look_up(0, {"facts": [], "vector": []}, "find-hotel", {"area": "south"})
    assert row["area"] == "north, south"
