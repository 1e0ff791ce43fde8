"""A sheet as people save it gives the answer of a clean one, or a message that names the cause."""

import datetime as dt
from pathlib import Path

import openpyxl
import pytest
from support import write

import tuttugo_sim as ts
from tuttugo_sim.analysis.playtests.reading import read_playtests
from tuttugo_sim.base.limits import MOST_PLAYTEST_RULES, MOST_PLAYTESTS
from tuttugo_sim.games import fill_or_bust, tuttugo

CLEAN = "players,minutes,length,winner\n3,12.5,20,1\n4,7,11,\n"
GAMES = [(12.5, {"players": 3}, 20, 1), (7, {"players": 4}, 11, None)]


def read(path, game=tuttugo):
    return read_playtests(game.GAME, path)


def games_in(path, game=tuttugo):
    return [each[1:] for each in read(path, game).games]


def workbook(*tabs):
    book = openpyxl.Workbook()
    for number, rows in enumerate(tabs):
        tab = book.create_sheet(f"tab {number}") if number else book.active
        for row in rows:
            tab.append(row)
    book.save("a.xlsx")
    return "a.xlsx"


FORMS = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "three decimals": CLEAN.replace(",", ";").replace(".5", ",500"),
    "a quoted decimal comma": CLEAN.replace("12.5", '"12,5"'),
    "tabs": CLEAN.replace(",", "\t"),
    "a separator named": "sep=;\n" + CLEAN.replace(",", ";"),
    "other case, spaces and the game's word": CLEAN.upper().replace("LENGTH", "Rounds").replace(",", "\xa0, "),
    "a title and empty rows": "Minutes\nPlaytests; spring, 2026\n\n" + CLEAN.replace("\n", "\n,,,\n\n"),
    "an empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "the header again": CLEAN.replace("\n4", "\nplayers,minutes,length,winner\n4"),
    "a total and a remark": "n,players,minutes,length,winner\n1,3,12.5,20,1\n2,4,7,11\nTotal:,,19.5,31\nBy Ann",
    "notes over two lines": 'notes,players,minutes,length,winner\n"a, b;\nc",3,12.5,20,1\n,4,7,11,',
    "units and marks": "players,minutes,length,winner\n3.0,0:12:30,20 rounds,Seat 1\n4,7 min,11.0,n/a",
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_gives_the_clean_games(form):
    assert games_in(write("a.csv", FORMS[form])) == GAMES


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_windows(encoding):
    Path("a.csv").write_bytes(f"Würfel\n{CLEAN}".replace("\n", "\r\n").encode(encoding))
    assert games_in("a.csv") == GAMES


@pytest.mark.parametrize(
    "cell", [12.5, "12,5", "12.5 mins", "12m30s", "0:12:30", dt.time(0, 12, 30), dt.timedelta(seconds=750)]
)
def test_a_workbook(cell):
    rows = [
        ["Playtests"],
        [],
        [None, "Players", "Minutes", "Rounds", "Winner"],
        [None, 3, cell, 20, 1],
        [],
        [0, "4", 7, 11.0],
    ]
    assert games_in(workbook([["Read me"]], rows)) == GAMES


def test_one_column_with_decimal_commas_and_hours():
    games = games_in(write("a.csv", "minutes\n12,5\n1:05:00\n1 h 5 min"))
    assert [each[0] for each in games] == [12.5, 65, 65]


def test_any_rule_key_is_a_column():
    text = "minutes;turns;Goal;ending;rounds;head_start.2;combo five;preset\n20;40;10 000;Show down;9;200;YES;tutto"
    rules = {"goal": 10_000, "ending": "show_down", "rounds": 9, "head_start.2": 200, "combo_five": True}
    assert games_in(write("a.csv", text), fill_or_bust) == [(20, rules | {"preset": "tutto"}, 40, None)]


def test_whatever_is_left_out_is_named_once():
    header = ["date", "minutes", "winner", "playrs", "date"]
    rows = [header, [1, 5, "Ann", 3, 1, "fun"], [2, 6, "Bo", 3], [3, 7, 2], ["Total", 18]]
    assert read(workbook(rows, [header])).notes == [
        "Only the tab 'Sheet' is read, and not 'tab 1'.",
        "Ignored columns: 'date', 'playrs' (did you mean players?) and column F, which has no heading.",
        "Left out, as a total or a remark: row 5.",
        "The winner is a name in 2 games. Names are ignored: give the seat. Seat 1 starts.",
    ]


def assert_refused(path, reason):
    with pytest.raises(ts.InputError, match=reason):
        ts.calibrate("tuttugo", path)


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        ("12:30", "12:30 could be minutes and seconds, or hours and minutes.* 12.5 or as 750"),
        (dt.time(12, 30), "12:30:00.* could be minutes and seconds"),
        (dt.timedelta(hours=25, minutes=30), "25:30:00.* could be minutes and seconds"),
        (dt.datetime(2026, 5, 12), "the spreadsheet holds a date"),
        ("1,250", "is 1,250 meant as 1250 or as 1.250"),
        *((cell, "the cell has no value") for cell in (None, "#DIV/0!")),
        *(
            (cell, ".* is not a game's minutes")
            for cell in ("NaN", "inf", "n/a", "about 6", "10-15", "1,030.5", 0, -3, True)
        ),
    ],
)
def test_minutes_that_cannot_be_read(cell, reason):
    rows = [["Title"], ["players", "Minutes"], [3, 5.5], [], [3, cell]]
    assert_refused(workbook(rows), rf"a.xlsx: row 5, column B \(Minutes\): {reason}")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "no column is headed minutes. It is empty"),
        ("players,time\n3,5", "no column is headed minutes. The headings seem to be 'players' and 'time'"),
        ("minutes\n\n", "no games"),
        ("minutes,length,rounds\n5,1,1", r"column B \(length\) and column C \(rounds\) both give length"),
        ("players,minutes\n-,min\n3,5", r"row 2, column B \(minutes\): 'min' is not"),
        ("minutes;players\n5,5;3\n1.250;3", r"row 3, column A \(minutes\): is 1.250 meant as 1250"),
        ("players,minutes\n3,12,5", r"row 2, column B \(minutes\): is 12,5 one number"),
        ("minutes\n1\n2\n3\n4\n5\n15", r"row 7, column A \(minutes\): this is the sum of the rows above"),
        ('minutes,notes\n5,"fun\n6,ok', "quotation marks"),
        ("minutes,players\n5,3\n5,Ann and Bo", r"row 3, column B \(players\): players = 'Ann and Bo' is not allowed"),
        ("minutes;stake\n5;10.000", r"row 2, column B \(stake\): .* is 10.000 meant as 10000 or as 10"),
        ("minutes,rounds\n5,2.5", r"row 2, column B \(rounds\): .* whole number"),
        ("minutes,winner\n5,0", r"row 2, column B \(winner\): .* from 1"),
        ("minutes,winner,players\n5,4,3", r"row 2, column B \(winner\): there is no seat 4 with players = 3"),
        ('minutes,starting_dd\n5,"[1, 2]"', r"row 2, column B \(starting_dd\): .* 2 values for 4 players"),
    ],
)
def test_a_sheet_that_cannot_be_read(text, reason):
    assert_refused(write("a.csv", text), reason)


def test_a_file_that_cannot_be_read():
    assert_refused("missing.csv", "No such file")
    assert_refused("missing.xlsx", "No such file")
    assert_refused(write("a.xlsx", CLEAN), "cannot be read as an Excel workbook")
    assert_refused(write("a.ods", ""), "Save it as .xlsx or CSV")


def test_the_limits():
    assert len(games_in(write("a.csv", "Title\n\nminutes\n" + "5\n" * MOST_PLAYTESTS))) == MOST_PLAYTESTS
    for rows in (MOST_PLAYTESTS + 1, 100_000):
        assert_refused(write("a.csv", "minutes\n" + "5\n" * rows), "limit of 10,000 rows")
    assert_refused(workbook([["minutes"], [5], *[[]] * 2 * MOST_PLAYTESTS, [5]]), "limit of 10,000 rows")
    settings = "".join(f"5,{dd + 1}\n" for dd in range(MOST_PLAYTEST_RULES + 1))
    assert_refused(write("a.csv", f"minutes,starting_dd\n{settings}"), "501 different sets of rules")
