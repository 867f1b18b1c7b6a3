"""A damaged file gets a message with its line, never another reading."""

import datetime
import gzip

import numpy as np
import pytest

from tests.library.tables.helpers import changed, read, refusal, rows, workbook
from wordjury.errors import InputError
from wordjury.tables import Upload, layouts, read_table

DAMAGE = ["3-Jan", "03.jan", "márc.05", "2024-03-05", "3/5", "3月5日", "#VALUE!", "45356", "", "NA"]
DAMAGE += ["inf", "3.5.", "3..5", "35%", "about 3.5"]


@pytest.mark.parametrize("cell", DAMAGE)
@pytest.mark.parametrize("line", [1, 3])
def test_a_damaged_score_is_reported_by_line(cell, line):
    lines = ["a\tb\t1.5", "c\td\t2.5", "e\tf\t3", "g\th\t0.5"]
    lines[line - 1] = f"x\ty\t{cell}"
    assert refusal("\n".join(lines)).line == line


@pytest.mark.parametrize("header", ["score", "Human (mean)", "érték"])
def test_a_column_of_dates_does_not_hand_the_score_to_another(header):
    error = refusal(f"word1;word2;{header};sd\na;b;03.jan;0,3\nc;d;02.máj;0,2\n")
    assert error.line == 2
    assert "date" in error.cause


def test_an_empty_score_column_does_not_hand_the_score_to_another():
    assert "score is missing" in refusal("word1,word2,mean,other\na,b,,1\nc,d,,2\n").cause


def test_a_date_cell_in_a_workbook_is_reported_by_row():
    cells = [["word1", "word2", "score"], ["a", "b", 1.5], ["c", "d", datetime.date(2024, 3, 5)]]
    error = refusal(workbook("B3", pairs=cells))
    assert error.line == 5
    assert "date" in error.cause


@pytest.mark.parametrize(
    ("cell", "number"),
    [("3,792", 3.792), ("３．５", 3.5), ("−0,5", -0.5), (",5", 0.5), ("1E-2", 0.01)],
)
def test_numbers_as_people_write_them(cell, number):
    assert rows(f"a;b;{cell}\nc;d;2\n")[0][2] == number


def test_an_error_cell_in_a_workbook_is_not_a_missing_rating():
    book = workbook(pairs=[["word1", "word2", "r1", "r2"], ["a", "b", 1, 9], ["c", "d", 2, 3]])
    book = changed(book, "sheet1", lambda xml: xml.replace(b"><v>9<", b' t="e"><v>#DIV/0!<'))
    assert refusal(book, layouts.RATINGS).line == 2


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        (["1,207", "2,950"], [1207, 2950]),
        (["1,207", "850"], [1207, 850]),
        (["1,207.5", "120,000"], [1207.5, 120_000]),
        (["12,450", "15,300"], [12_450, 15_300]),
        (["12,450", "850"], [12_450, 850]),
        (["1,207", "2,350", "130,000"], [1207, 2350, 130_000]),
        (["850,125", "912,000"], [850.125, 912]),
        (["850,125", "1912,300", "45,200"], [850.125, 1912.3, 45.2]),
        (["1.207", "12.450", "850"], [1207, 12_450, 850]),
        (["1.207,5", "850,5"], [1207.5, 850.5]),
        (["850.125", "912.300", "1207.500"], [850.125, 912.3, 1207.5]),
        (["1\u00a0207", "12 450,5", "3'100"], [1207, 12_450.5, 3100]),
        (["1207 ms", "1,207ms"], [1207, 1207]),
        (["1207 msec", "850 milliseconds"], [1207, 850]),
        (["１，２０７", "８５０ｍｓ", "'900"], [1207, 850, 900]),
        (["1,207", "850.5"], [1207, 850.5]),
        (["1207.25", "850", "16.667"], [1207.25, 850, 16.667]),
        (["850", "912", "1.207"], [850, 912, 1207]),
        (["2.458", "3.271", "914", "1500"], [2458, 3271, 914, 1500]),
        (["739,666", "1207,500", "4,215"], [739.666, 1207.5, 4.215]),
        (["1,207.500", "85.125"], [1207.5, 85.125]),
        (["1.207", "2.350", "-1.100"], [1207, 2350, -1100]),
        (["1.200.000", "120.450"], [1_200_000, 120_450]),
        (["850.125", "912.38", "4.215"], [850.125, 912.38, 4.215]),
        (["1 800 000", "1'207'000"], [1_800_000, 1_207_000]),
        (["850,125", "1207,5"], [850.125, 1207.5]),
    ],
)
def test_times_are_read_however_their_thousands_are_marked(times, expected):
    assert read_times(times) == expected


@pytest.mark.parametrize("mark", ",.")
@pytest.mark.parametrize("median", [500, 5000, 30_000, 90_000])
def test_grouped_times_are_read_rightly_or_refused(mark, median):
    random = np.random.default_rng(median)
    for count in (1, 2, 5, 40) * 5:
        times = [0, *random.lognormal(np.log(median), 1, count).astype(int).tolist()]
        try:
            assert read_times([f"{time:,}".replace(",", mark) for time in times]) == times
        except InputError as error:
            assert "decimals or thousands" in error.cause


def test_a_point_for_a_missing_time_does_not_hide_the_thousands():
    assert read_times(["1.207", "12.450", "."])[:2] == [1207, 12_450]


def test_times_away_are_read_like_other_times():
    assert read_times(["0", "1.207", "12.450"], "away_ms") == [0, 1207, 12_450]


@pytest.mark.parametrize("limit", ["120,000", "120.000"])
def test_a_mark_in_a_time_limit_is_for_thousands(limit):
    assert read_times([limit, "120000"], "limit_ms") == [120_000, 120_000]


@pytest.mark.parametrize(
    "times",
    [["850,5", "slow", "900"], ["850,5", "slow", "late"], ["850", "120,450"]],
)
def test_times_with_commas_are_never_left_out_in_silence(times):
    with pytest.raises(InputError, match="time_ms") as refused:
        read_times(times)
    assert refused.value.line == 3


@pytest.mark.parametrize("time", ["1.2 s", "2 min", "00:01.2", "1.2.3", ".5s", ">5000", "[1207]"])
def test_a_time_in_another_form_does_not_pass_for_missing(time):
    with pytest.raises(InputError, match="not a number of milliseconds") as refused:
        read_times(["850", time, "900"])
    assert refused.value.line == 3


@pytest.mark.parametrize(
    "times",
    [
        ["16.667", "850", "912"],
        ["185.300", "0", "0"],
        ["8.333", "1207", "2921"],
        ["1.350", "1,207", "1 500"],
        ["16.667", "33.333", "1207", "2921", "1500"],
        ["130.456", "511,192", "632,4"],
        ["45,120", "185,300", "0"],
        ["85.400", "120.450", "130.200"],
        ["4,215", "739,666", "812,333"],
        ["2,458", "3,271", "850,5"],
        ["1.207", "2.35", "1.5", "850"],
        ["2.458", "0.914"],
    ],
)
def test_times_that_could_be_a_thousand_times_longer_are_not_guessed(times):
    with pytest.raises(InputError, match="decimals or thousands") as refused:
        read_times(times)
    assert refused.value.line == 2


def test_a_word_among_grouped_times_costs_only_its_own_cell():
    assert read_times(["1,207.5", "slow", "900"]) == ["1207.5", "slow", "900"]
    assert read_times(["1.207", "over 2.5 s", "2.350"]) == ["1207", "over 2.5 s", "2350"]


def read_times(times, name="time_ms"):
    rows = "".join(f"p{n};town;city;{time}\n" for n, time in enumerate(times))
    upload = Upload("recall.csv", f"participant;stimulus;response;{name}\n{rows}".encode())
    return read_table(upload, layouts.RECALL).frame[name].tolist()


@pytest.mark.parametrize("other", ["2.5", "56"])
def test_a_comma_that_may_mark_thousands_is_not_guessed(other):
    error = refusal(f"a;b;{other}\nc;d;1,234\n")
    assert error.line == 2
    assert "thousands" in error.cause


@pytest.mark.parametrize("times", [1, 300], ids=["short", "long"])
@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("c,d,3,5\n", "more cells"),
        ('"c,d,3\n', "quotation mark"),
        ('"c,d,3\ne",f,3\n', "quotation mark"),
        ("c,,3\n", "word2 is missing"),
        ("c,d\n", "score is missing"),
        ("c\0,d,3\n", "NUL"),
    ],
)
def test_a_broken_row_is_reported_by_line(row, cause, times):
    error = refusal("word1,word2,score\n" + "a,b,1\n" * times + row + "g,h,2\n")
    assert error.line == times + 2
    assert cause in error.cause


def test_an_export_cut_in_a_row_is_refused():
    text = "participant,stimulus,candidate,vote,counted\n" + "p,a,b,yes,false\n" * 300 + "p,a,b,yes"
    assert refusal(text, layouts.VOTES).line == 302


@pytest.mark.parametrize(("cells", "cause"), [("yse,true", "yes, no"), ("yes,perhaps", "true or")])
def test_an_unknown_vote_or_flag_is_reported_by_line(cells, cause):
    text = f"participant,stimulus,candidate,vote,counted\np,a,b,no,true\nq,a,b,{cells}\n"
    error = refusal(text, layouts.VOTES)
    assert error.line == 3
    assert cause in error.cause


def test_a_damaged_rater_is_reported_and_not_dropped():
    assert refusal("word1,word2,r1,r2,r3\na,b,1,2,x\nc,d,2,3,x\n", layouts.RATINGS).line == 2


def test_a_row_without_a_judgment_is_left_out_with_a_note():
    table = read("participant,word1,word2,rating\np,a,b,1\np,c,d,\n", layouts.RATINGS)
    assert table.frame.index.tolist() == [2]
    assert table.notes == ("line 3: left out, since the rating is missing",)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\n,,\n", "empty"),
        (b"word1,word2,score\n", "no rows"),
        (b"word1,word2,POS,SimLex999\n", "no rows"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "xlsx"),
        (b"%PDF-1.7", "PDF"),
        (gzip.compress(b"a,b,1\n" * 99)[:-9], "cut short"),
        (workbook(pairs=[["a", "b", 1]])[:-40], "cut short"),
        (b'{"word1": "a"}\n{"word1": }\n', "line 2"),
        (b'{"a":' * 100_000, "nested too deeply"),
    ],
    ids=range(10),
)
def test_what_is_no_table_is_named(data, cause):
    assert cause in str(refusal(data))


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv: there is no such file"):
        read_table(tmp_path / "gone.csv", layouts.SIMILARITY)
    with pytest.raises(InputError, match="folder"):
        read_table(tmp_path, layouts.SIMILARITY)
