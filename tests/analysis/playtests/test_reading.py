"""A sheet as people save it gives the answer of a clean one, or a message that names the cause."""

import datetime as dt
import re
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from openpyxl.styles import Font
from support import write

import tuttugo_sim as ts
from tuttugo_sim.analysis.playtests.reading import read_playtests
from tuttugo_sim.base.limits import MOST_PLAYTEST_RULES, MOST_PLAYTESTS
from tuttugo_sim.games import fill_or_bust, tuttugo

CLEAN = "players,minutes,length,winner\n3,12.5,20,1\n4,7,11,\n"
GAMES = [(12.5, {"players": 3}, 20, 1), (7, {"players": 4}, 11, None)]


def read(path, game=tuttugo, **given):
    return read_playtests(game.GAME, path, given)


def games_in(path, game=tuttugo):
    return [(each.duration.minutes, each.rules, each.length, each.winner) for each in read(path, game).games]


def sheet(text):
    """A CSV file, with " / " between its rows."""
    return write("a.csv", text.replace(" / ", "\n"))


def minutes_in(path, game=tuttugo):
    return [each.duration.minutes for each in read(path, game).games]


def players_in(path, game=tuttugo):
    return [each.rules.get("players") for each in read(path, game).games]


def workbook(*tabs, merged=(), edit=None):
    book = openpyxl.Workbook()
    for number, rows in enumerate(tabs):
        tab = book.create_sheet(f"tab {number}") if number else book.active
        for row in rows:
            tab.append(row)
    for cells in merged:
        book.active.merged_cells.add(cells)
    if edit:
        edit(book.active)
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
    rows = [header, [1, 5, "Ann", 4, 1, "fun"], [2, 6, "Bo", 4], [3, 7, 2], ["Total", 18]]
    assert read(workbook(rows, [header])).notes == [
        "Only the tab 'Sheet' is read, and not 'tab 1'.",
        "Ignored columns: 'date', 'playrs' (did you mean players?) and column F (no heading).",
        "Left out, as a total or a remark: row 5.",
        "The winner is a name in 2 games. Names are ignored: give the seat. Seat 1 starts.",
    ]


def assert_refused(path, reason):
    with pytest.raises(ts.InputError, match=reason):
        ts.calibrate("tuttugo", path, games=1000)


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
        ("minutes\n1\n2\n3\n4\n5\n15", r"row 7, column A \(minutes\): this is the sum"),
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
    for rows in (MOST_PLAYTESTS + 1, 2 * MOST_PLAYTESTS):
        assert_refused(write("a.csv", "minutes\n" + "5\n" * rows), "limit of 10,000 rows")
    assert_refused(workbook([["minutes"], [5], *[[]] * 2 * MOST_PLAYTESTS, [5]]), "row 20003 is far below")
    settings = "".join(f"5,{dd + 1}\n" for dd in range(MOST_PLAYTEST_RULES + 1))
    assert_refused(write("a.csv", f"minutes,starting_dd\n{settings}"), "501 different sets of rules")


WEEK = "date,minutes / Mon,5 / Tue,7 / Wed,6"
NAMES = "host,minutes / Ann,5 / Bo,7 / Cy,6"


@pytest.mark.parametrize(
    "text",
    [
        f"{WEEK} / Total (3 games),18",
        f"{WEEK} / Average per game,6",
        f"{WEEK} / Total (3 games),19",
        f"{WEEK} / Yhteensä,18 / Keskiarvo,6",
        f"{WEEK} / 合計,18",
        f"{WEEK} / All evening,18 / Min,5 / Max,7 / Games,3 / Spread,1",
        f"{WEEK} / Longest game,7",
        f"{WEEK} / Total time:,0:18",
        f"{NAMES} / Total (3 games),18 / Average per game,6",
        f"{NAMES} / Ø,6",
        "n,date,minutes / 1,Mon,5 / 2,Tue,7 / 3,Wed,6 / 4,Total,18",
        "host,minutes / Ann,5 / Bo,7 / Cy,6 / All together,18",
        "date,minutes / 1 May,5 / 2 May,7 / May,12 / 1 June,6",
        "game,minutes / Game 1,5 / Game 2,7 / Game 3,6 / 3 game average,6",
        "title,minutes / Tuttugo!,5 / Azul,40 / Tuttugo!,7 / Tuttugo!,6",
        "date,minutes / All games,18 / Mon,5 / Tue,7 / Wed,6",
        "date,minutes / 2026-01-05,5 / 2026-01-05,7 / Zwischensumme,12 / 2026-01-06,6 / Zusammen,18",
        "date,minutes / Mon,5 / Mon,7 / Mon Total,12 / Tue,6 / Grand Total,18",
        "game,minutes / Game 1,5 / Game 2,7 / Game 3,6 / Typical,6",
        "players,minutes / 4,5 / 4,7 / 4,6 / Razem,18",
        "n,players,minutes / 1,4,5 / 2,4,7 / 3,4,6 / Per game,4,6",
        "players,minutes / 4,5 / 4,7 / 4,6 / By Ann",
        'minutes,notes / 5,fun / 7," / 6," ',
        "game,minutes / Tuttugo,5 / Catan,90 / tuttugo (2nd edition),7 / Tutugo,6 / Tuttugo,0 / Total,108",
        "objectname,quantity,minutes,incomplete / Tuttugo,1,5,0 / Azul,2,9,0 / Tuttugo,1,7,0 / Tuttugo,1,2,1 / ,1,6,0",
        "peli,minutes / Tuttugo,5 / Tuttugo,7 / Catan,90 / ,80 / Tuttugo,6",
        "minutes,finished / 5,yes / 7,yes / 2,no / 6,yes",
    ],
)
def test_only_the_games_count(text):
    assert minutes_in(sheet(text)) == [5, 7, 6]


@pytest.mark.parametrize(
    "text",
    [
        WEEK,
        f"{WEEK} / Thu,6",
        f"{WEEK} / Thu,18 / Fri,4",
        f"{NAMES} / Max,7",
        f"{NAMES} / Di,6",
        "host,minutes / Jan,5 / Jan,7 / Bo,9",
        "host,minutes / Ann,5 / Bo,7 / Cy,12",
        "date,minutes / Mon,5 / ,7 / Tue,6 / ,9",
        "date,minutes / Mon,5 / Easter,9 / Wed,6",
        "date,minutes,notes / Mon,5,fun / Tue,7,long / Wed,6,slow / Thu,6,average",
        "notes,minutes / fun,5 / Total chaos,7 / longest game yet,9",
        "minutes,notes / 5,fun / 7,ok / 6,good / 6,",
        "minutes,winner / 5,1 / 7,2 / 6,1 / 6,Ann",
        "minutes,players / 5,4 / 7,4 / 6,4 / 6,",
        "minutes,rounds / 7,20 / 14,40 / 21,60",
        "game,minutes,rating,first player,steals / first,5,7,2,3 / second,7,8,3,2",
        "minutes,people,seconds / 5,4,300 / 7,4,420",
        "minutes,score / 5,10 / 7,12 / 6,9 / 6,tie",
        "Datum,minutes / 3. März,5 / 4. März,7 / 5. März,6 / 1. Juli,6",
        "#,new players,minutes / 2,2,5 / 3,3,6",
        "minutes,notes / 5,fun / 7,ok / 12,fun for all",
        "youngest player,players' ages,explained,week,hour,minutes / 8,9,2,3,19,5 / 10,12,3,3,20,7",
        "No.,table,round,minutes / 1,1,1,5 / 2,2,1,7 / 3,2,2,9",
        "notes,minutes / average game,5 / good,7",
        "host,minutes / Ann,5 / Bo,8 / Max,13",
        "date,minutes,notes / Mon,5 / Tue,7 / Wed,12,average game",
        "group,minutes / Total beginners,9 / Average Joes,7 / Family,5",
        "group,minutes / Class 5,5 / Year 6,8",
        "variant,minutes / Tuttugo,5 / quick start,7",
        "minutes,length / 5,5 / 7,20 / 6,21",
        "minutes,,, / 5,,Total,18 / 7,,Average,6 / 6",
    ],
)
def test_every_row_of_an_ordinary_sheet_is_a_game(text):
    assert len(minutes_in(sheet(text))) == text.count(" / ")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f"{WEEK} / ,18", "row 5.* the sum"),
        (f"{WEEK} / Mon-Wed,18", "row 5.* the sum"),
        ("setup,minutes / 6p,20 / 6p,25", "it says '6p'"),
        ("minutes,notes / 20,fun / 25,six players", "it says 'six players'"),
        (f"{WEEK} / ,6", "row 5.* the average"),
        (f"{WEEK} / Box says,15", "row 5.* labelled unlike the games"),
        (f"{WEEK} / Kaikki 3 peliä,18", "row 5.* the sum"),
        (f"{WEEK} / Week 1,18 / Mon,4 / Tue,9 / Week 2,13", "row 5.* the sum"),
        ("minutes / 0:30:00 / 0:50:00", "row 2.* could be minutes and seconds"),
        (f"{NAMES} / Razem,18 / Średnia,6", "row 5.* the sum"),
        (f"{NAMES} / Di,8 / Keskiarvo,6.5", "row 6.* the average"),
        ("minutes,rounds / 5,20 / 7,30 / 6,25 / 18,75", "row 5.* the sum"),
        ("minutes / 18 / 5 / 7 / 6", "row 2.* the sum"),
        ("date,minutes / Mon,5 / Mon,7 / ,12 / Tue,6", "row 4.* the sum"),
        ('minutes,notes / 5,"fun / 7,ok / 6,ok / 9,"too long"', "row 2: its quotation marks"),
        ('minutes,notes / 5,"a, b" / 7," / 6,ok / 9,"', "row 3: its quotation marks"),
        ('notes,minutes / ok,5 / "fun,7 / ok,6', "row 3: its quotation marks"),
        *(
            (f"{heading},minutes / 6,20 / 6,25", rf"does column A \({heading}\) give players")
            for heading in ("people", "Table size", "Spieler", "heads", "P", "playrs", "player", "players in game")
        ),
        ('who,minutes / "Ann, Bo",5 / "Ann, Bo, Cy",7', "give players"),
        ("Six-player games / minutes / 20 / 25", "it says 'Six-player games'"),
        ("date,minutes / 4 players / Mon,5 / 6 players / Tue,20", "it says '6 players'"),
        ("play,player,minutes / 1,Ann,25 / 1,Bo,25 / 2,Ann,9 / 2,Bo,9", "a row for each player"),
        ("minutes,seconds / 5,30 / 7,10", r"is column B \(seconds\) part of the time"),
        ("hours,minutes / 0,50 / 1,10", r"is column A \(hours\) part of the time"),
        ("minutes,unit / 50,min / 1,h", "part of the time"),
        *((f"minutes,{name} / 5,6", "give starting_dd") for name in ("DD", "Startng DD", "starting DD each")),
        ("game,minutes / Catan,90 / Azul,40", "has 'Azul', and never Tuttugo"),
        ("players,minutes / 6,20 / ,25 / ,18", "row 3.* does the empty cell mean 6"),
        ("Time (seconds) / 1800 / 2700", "no column is headed minutes"),
        (f"{NAMES} / Total (with set-up),30", "row 5.* labelled unlike the games"),
        (f"{NAMES} / Min,5 / Max,7", "row 6.* under a total"),
        ("Players: 6 / minutes / 20", "it says 'Players: 6'"),
        (f"{NAMES} / Total,18 / Max,7", "row 6.* under a total"),
        ("minutes,notes / 5 / 7 / 12,total", "row 4.* the sum"),
        ("quantity,minutes / 1,5 / 3,20", "row 3.* for one game, or for all"),
        ("objectname,length / Tuttugo,5", "no column is headed minutes.* rename it minutes"),
        ("minutes / 5 / 7 /  / players,minutes / 6,20", "rows 1 and 5 each begin a table"),
        ("minutes / 2:30:00 / 3:10:00", "row 2.* could be minutes and seconds"),
    ],
)
def test_what_might_change_the_fit_is_asked_back(text, reason):
    assert_refused(sheet(text), reason)


def test_players_that_are_given_settle_a_doubt():
    assert len(read(sheet("Six-player games / minutes / 20 / 25"), players=6).games) == 2


@pytest.mark.parametrize(
    "heading", ["No. of players", "# players", "Number of players", "Player count", "numPlayers", "Player(s)"]
)
def test_the_usual_headings_for_players(heading):
    assert players_in(sheet(f"{heading},minutes / 6,20 / 5,25")) == [6, 5]


@pytest.mark.parametrize(
    "text",
    [
        'players,minutes / 3,35 / ",33 / 2,20',
        "players, / ,minutes / 3,35 / 3,33 / 2,20",
        "minutes,score 1,score 2,score 3 / 35,12,0,0 / 33,0,12,0 / 20,8,0",
        'Names,Player count,Duration (min) / "Ann, Bo, Cy",3,35 / "Ann, Bo, Cy",3,33 / "Ann, Bo",2,20',
        "minutes,player 1 name,player 1 win,player 2 name,player 3 name / 35,a,1,b,c / 33,a,0,b,c / 20,a,0,b",
    ],
)
def test_the_players_in_other_forms(text):
    assert players_in(sheet(text)) == [3, 3, 2]


@pytest.mark.parametrize("heading", ["target", "Played to", "points to win", "goal score"])
def test_another_word_for_a_rule_is_asked_back_if_it_would_change_it(heading):
    assert minutes_in(sheet(f"{heading},minutes / 10000,25"), fill_or_bust) == [25]
    with pytest.raises(ts.InputError, match="give goal"):
        read(sheet(f"{heading},minutes / 5000,12"), fill_or_bust)


def test_an_empty_cell_leaves_the_rules_in_force():
    assert players_in(sheet("players,minutes / 6,20 / 6,25 / ,5")) == [6, 6, None]
    assert players_in(sheet("players,minutes / ,5 / 6,20 / ,4 / ,6")) == [None, 6, None, None]
    assert len(read(sheet("players,minutes / 6,20 / ,5 / ,4"), players=4).games) == 3


def test_the_players_on_the_box_say_nothing_of_the_games():
    assert minutes_in(sheet("A game for 2-6 players / minutes / 5 / 7")) == [5, 7]


def test_a_column_of_titles_may_give_the_game_by_its_initials():
    assert minutes_in(sheet("title,minutes / FoB,25 / FoB,22 / Catan,90"), fill_or_bust) == [25, 22]


@pytest.mark.parametrize("rows", ["25,25 / 22,22 / 24,24", "1500,25 / 1331,22 / 1440,24"])
def test_a_length_that_repeats_the_time_is_no_count_of_turns(rows):
    games = read(sheet(f"length,minutes / {rows}"), fill_or_bust).games
    assert [game.length for game in games] == [None] * 3


@pytest.mark.parametrize(
    "formula", ["=SUM(B2:B4)", "=B2+B3+B4", "=AVERAGE($B$2:$B$4)", "=SUBTOTAL(109,Plays[minutes])", "=MAX(B:B)"]
)
def test_a_formula_over_the_minutes_is_no_game(formula):
    rows = [["host", "minutes"], ["Ann", 5], ["Bo", 7], ["Cy", 6], ["Di", formula]]
    assert minutes_in(workbook(rows)) == [5, 7, 6]


def test_a_formula_for_one_game_gives_its_stored_value():
    rows = [["start", "end", "minutes"], [1, 6, "=B2-A2"], [6, 11, "=B3-A3"], ["Ann", None, "=C2+C3"]]
    with zipfile.ZipFile(workbook(rows)) as old, zipfile.ZipFile("saved.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(rb"<v ?/>|<v></v>", b"<v>5</v>", old.read(name)))
    assert minutes_in("saved.xlsx") == [5, 5]


def test_a_formula_that_was_never_worked_out_is_refused():
    assert_refused(workbook([["start", "end", "minutes"], [1, 6, "=B2-A2"]]), "row 2.*=B2-A2")


def test_merged_cells():
    rows = [["minutes", "Set-up"], [None, "players", "notes"], [20, 6], [25], [18], ["Total", None, 63]]
    assert players_in(workbook(rows, merged=["A1:A2", "B1:C1", "B3:B1048576", "E1:XFD1048576"])) == [6, 6, 6]
    rows = [["players", "minutes"], ["Our first evening"], [6, 20], [5, 25]]
    assert players_in(workbook(rows, merged=["A2:B2"])) == [6, 5]
    assert_refused(workbook([["n", "minutes"], [1, 20], [2]], merged=["B2:B3"]), "row 3.* merged with the one above")


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (lambda tab: setattr(tab.row_dimensions[3], "hidden", True), "row 3.* hidden"),
        (lambda tab: setattr(tab["A3"], "font", Font(strike=True)), "row 3.* struck through"),
    ],
)
def test_a_game_that_may_be_withdrawn_is_asked_back(edit, reason):
    assert_refused(workbook([["minutes"], [5], [9], [6]], edit=edit), reason)


def test_hours_in_a_cell_are_believed_only_if_a_game_could_take_them():
    assert_refused(workbook([["minutes"], [dt.time(2, 30)], [dt.time(3, 10)]]), "row 2.* 2.5 or as 150")
    long_games = workbook([["players", "minutes"], [6, dt.time(0, 45)], [6, dt.time(1, 5)]])
    assert ts.calibrate("tuttugo", long_games, games=1000).to_json()["settings"][0]["observed"] == 55


def test_cells_and_tabs_outside_the_table_do_not_count_towards_the_limits(monkeypatch):
    monkeypatch.setattr("tuttugo_sim.analysis.playtests.sheet._MOST_ROWS", 100)

    def add_strays(tab):
        tab["XFD1000"] = tab["XFD1048576"] = "x"
        for row in range(1, 200):
            tab.cell(row, 9, row)

    assert minutes_in(workbook([["minutes"], [5], [7]], [[1]] * 200, edit=add_strays)) == [5, 7]


FRAME = pd.DataFrame({"day": ["Mon", "Mon", "Tue"], "players": [6, 6, 5], "minutes": [20, 25, 18]})


@pytest.mark.parametrize(
    "frame",
    [
        FRAME.set_index("players"),
        FRAME.set_index("minutes"),
        FRAME.set_index(["day", "players"]),
        FRAME.set_index("players", drop=False),
        FRAME.set_axis([7, 3, 9]),
        FRAME.set_axis(pd.date_range("2026-01-05", periods=3)),
        FRAME.convert_dtypes().assign(rounds=pd.array([None, 80, None], "Int64")),
        FRAME.astype("category"),
        FRAME.assign(minutes=pd.to_timedelta(FRAME.minutes, unit="m")),
        FRAME.set_axis(pd.MultiIndex.from_tuples([("day", ""), ("rules", "players"), ("minutes", "")]), axis=1),
        pd.concat([FRAME, FRAME[["minutes"]].sum().to_frame("All").T]),
    ],
)
def test_a_data_frame(frame):
    assert (players_in(frame), minutes_in(frame)) == ([6, 6, 5], [20, 25, 18])
