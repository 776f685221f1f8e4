import csv
import datetime
import io
import re
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gdcourse as gd
from gdcourse.tables import grid, sheets

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = "area,price\n1.5,3\n20,-5.25\n1200,7\n"
X, Y = [[1.5], [20], [1200]], [3, -5.25, 7]
ROWS = [["area", "price"], [1.5, 3], [20, -5.25], [1200, 7]]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def edited(book, old, new):
    """Change a sheet's XML, to get what other programs write and openpyxl does not."""
    source, saved = zipfile.ZipFile(io.BytesIO(book)), io.BytesIO()
    assert old in source.read("xl/worksheets/sheet1.xml")
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(old, new))
    return saved.getvalue()


def test_penguins_are_shown_the_same_everywhere(capsys):
    data = gd.read_table(gd.datasets.path("penguins"), "body_mass_g")
    assert repr(data).splitlines() == [
        "342 rows: body_mass_g against bill_length_mm, bill_depth_mm, flipper_length_mm, year",
        "Read penguins.csv as ASCII text separated by commas, decimal point, header on line 1.",
        "Left out: species (text), island (text), sex (text).",
        "Dropped 2 rows with a missing value: lines 5, 273.",
    ]
    printed = "read_table kept 342 of 344 rows, and dropped lines 5, 273.\n"
    assert capsys.readouterr() == (printed, "")
    assert isinstance(data, gd.datasets.Dataset)
    assert np.polyfit(data.x[:, 2], data.y, 1) == pytest.approx([49.68556641, -5780.83135808])


SAME = {
    "clean": CLEAN,
    "byte order mark": "\ufeff" + CLEAN,
    "utf-16 tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "decimal commas": "area;price\n1,5;3\n20;-5,25\n1.200;7",
    "quoted decimal commas": 'area,price\n"1,5",3\n20,"-5,25"\n1200,7',
    "thousands": 'area,price\n1.5,3\n20,-5.25\n"1,200",7',
    "spaced thousands": "area;price\n1,5;3\n20;-5,25\n1\u202f200,0;7",
    "title": "Price\nHouses, by area, 2024\n\n" + CLEAN,
    "padded title": "Price,\n,\n" + CLEAN,
    "title with an open quote mark": 'Pipes of 12" and more\n' + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "blank rows": 'area,price\n\n1.5,3\n,\n  \n20,-5.25\n"",""\n1200,7\n\n,,,\n',
    "spaces and case": ' Area , PRICE \n 1.5 , "3"\n20 ,-5.25\n1200, 7 \n',
    "numpy header": "# " + CLEAN,
    "rows end in a separator": "area,price\n1.5,3,\n20,-5.25,\n1200,7,\n",
    "header ends in a separator": CLEAN.replace("price", "price,"),
    "saved index": ",area,price\n0,1.5,3\n1,20,-5.25\n2,1200,7\n",
    "index saved twice": "Unnamed: 0,ID,area,price\n0,1,1.5,3\n1,2,20,-5.25\n2,3,1200,7\n",
    "dates and booleans": "a,b,area,price\n1.2.2024,True,1.5,3\n2.2.2024,,20,-5.25\n,False,1200,7",
    "typed signs": "area,price\n１．５,+3\n2e1,−5.25\n1200.,7",
    "accounts": "area,price\n1.5 m2,$3\n20 m2,($5.25)\n1200 m2,$7",
    "reais and zloty": "area;price\nR$ 1,5;3 zł\nR$ 20;-5,25 zł\nR$ 1.200;7 zł",
    "identifiers": "My ID,HouseId,No.,area,price\n9,3,1,1.5,3\n4,1,2,20,-5.25\n6,2,3,1200,7",
    "last name like a note": "a,area,price\nb,1.5,3\nc,20,-5.25\nNote: damp,1200,7",
    "aligned with spaces": "Price list\narea   price\n 1.5\t3 \n  20  -5.25\n1200  7",
    "numpy's savetxt": "# area price\n1.50e+00 3.00e+00\n2.00e+01 -5.25e+00\n1.20e+03 7.00e+00\n",
    "r's row names": '"area","price"\n"1",1.5,3\n"2",20,-5.25\n"3",1200,7\n',
    "r's write.table": '"area" "price"\n"a b" 1.5 3\n"c" 20 -5.25\n"d" 1200 7\n',
    "a printed frame": "   area  price\n0   1.5   3.00\n1  20.0  -5.25\n2  1200   7.00\n",
    "rows that lack a comment": "area,price,comment\n1.5,3,nice\n20,-5.25\n1200,7",
    "identifiers in Chinese": "用户ID,工号,area,price\n9,3,1.5,3\n4,1,20,-5.25\n6,2,1200,7",
    "ranks": "rank,area,price\n# 1,1.5,3\n# 2,20,-5.25\n# 3,1200,7",
    "tickets": "ticket,area,price\nA/5 21171,1.5,3\n113803,20,-5.25\nPC 17599,1200,7",
    "mostly blank column": "pool,area,price\n,1.5,3\n12,20,-5.25\n,1200,7",
    "counters": "Serial No.,rownames,area,price\n1,1,1.5,3\n2,4,20,-5.25\n3,5,1200,7",
    "workbook": workbook(a=ROWS),
    "untidy workbook": workbook(
        notes=[["About price"]],
        data=[["Houses"], [], [None, "area", "price", "sold", "ok"]]
        + [[None, x, str(y), datetime.date(2024, 1, 2), True] for x, y in ROWS[1:]],
    ),
    "wrong stated size": edited(workbook(a=ROWS), b'ref="A1:B4"', b'ref="A1:B2"'),
    "formula": edited(workbook(a=[*ROWS[:3], [1200, "=3+4"]]), b"</f><v", b"</f><v>7</v><x"),
}


@pytest.mark.parametrize("case", SAME)
def test_a_file_as_people_save_it_gives_the_clean_result(read, capsys, case):
    data = read(SAME[case])
    assert (data.x.tolist(), data.y.tolist(), data.dropped) == (X, Y, ())
    assert capsys.readouterr() == ("", "")


DROPPED = {
    "missing": ("area,price\n\n1.5,3\n4,\nNA,NA\n20,-5.25\n n/a ,1\n1200,7", (4, 5, 7)),
    "after a long cell": ('a,area,price\n"x\n\ny",1.5,3\nx,,1\nx,20,-5.25\nx,1200,7', (5,)),
    "units": (CLEAN.replace("price\n", "price\nm²,EUR\n"), (2,)),
    "comment": (CLEAN.replace("20,", "# checked\n20,", 1), (3,)),
    "comment with a comma": (CLEAN.replace("20,", "# checked, ok\n20,", 1), (3,)),
    "commented row": ("a,area,price\nb,1.5,3\n# c,4,4\nd,20,-5.25\ne,1200,7\n", (3,)),
    "foot": (CLEAN + "Total,4.75\nMean:,1.6\n\nSource: a, b, c\nEnd\n", (5, 6, 8, 9)),
    "total on top": ("a,area,price\nTotal,1221.5,4.75\nb,1.5,3\nc,20,-5.25\nd,1200,7", (2,)),
    "subtotals": (
        "a,area,price\nb,1.5,3\nTotal,1.5,3\nc,20,-5.25\nd,1200,7\nTotal,1220,1.75",
        (3, 6),
    ),
    "total and mean in German": (
        "a;area;price\nb;1,5;3\nc;20;-5,25\nd;1200;7\nSumme:;1221,5;4,75\nMittelwert;407,2;1,58",
        (5, 6),
    ),
    "class average": ("a,area,price\nb,1.5,3\nc,20,-5.25\nd,1200,7\nClass average,407,1.58", (5,)),
    "total of one column": ("a,area,price\nb,1.5,3\nc,20,-5.25\nd,1200,7\nRazem,407.2,4.75", (5,)),
    "a spreadsheet's subtotals": (
        "a,area,price\nb,1.5,3\nb,20,-5.25\nb Total,21.5,-2.25\nc,1200,7\nc Total,1200,7\n"
        "Grand Total,1221.5,4.75",
        (4, 6, 7),
    ),
    "no label": (CLEAN + "1221.5,4.75\n", (5,)),
    "sheet": (workbook(a=[ROWS[0], [], [4], *ROWS[1:], ["合计", "=SUM(B2:B6)"]]), (3, 7)),
}


@pytest.mark.parametrize("case", DROPPED)
def test_dropped_rows_are_reported_by_their_lines_in_the_file(read, capsys, case):
    content, lines = DROPPED[case]
    data = read(content)
    assert (data.x.tolist(), data.y.tolist(), data.dropped) == (X, Y, lines)
    assert {type(line) for line in data.dropped} == {int}
    assert ", ".join(map(str, lines)) in capsys.readouterr().out


@pytest.mark.parametrize(
    "rows",
    [
        "a,1,2 b,2,4 c,3,6",
        "a,0,0 b,0,0 c,1,5 d,0,0 e,1,5",
        "Average,1,2 Good,2,9 Average,1,2",
        "Ann,1,2 Average,2,3 Bo,3,4",
        "Ann,1,2 Bo,3,5 Max,3,5",
        "Texas,5,37 a,7,9 b,4,8 c,6,7 d,8,7 e,3,6",
        "Up,2020,2 Total\xa0Recall,2020,9 Heat,1995,5",
        " ".join(f"a,{2**k},{k}" for k in range(12)),
        " ".join(f"a,{2**k},{8 * 2**k}" for k in range(21)),
        "Alien,7.0,95 Heat,7.2,99 Mean\xa0Girls,7.1,97 Jaws,8.1,124 Cars,7.2,117",
        # These add up, but in so few digits that it could be chance.
        "a,1,2 b,2,4 c,3,6 d,4,8 e,10,20",
        "a,1,12 b,2,11 c,3,9 d,4,8 e,5,7 ,15,47",
        "a,1,12 b,2,11 c,4,9 Class\xa0average,2,11",
        "World,6,10 a,1,2 b,2,3 c,3,5",
    ],
)
def test_data_that_look_like_a_summary_are_kept(read, rows):
    assert read("name,area,price\n" + rows.replace(" ", "\n")).dropped == ()


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        ("Shell,1,2 Eni,3,5 Total,2,9", [4]),
        ("Shell,1,2 Total,2,9 Eni,3,5", [3]),
        ("Poor,1,2 Good,3,5 Average,2,9", [4]),
        ("a,1,12 b,2,11 c,4,9 All,5,3", [5]),
        (
            "a,12,25 b,37,41 A\xa0Total,49,66 c,28,53 d,16,34 B\xa0Total,44,87 C\xa0Total,9,8",
            [8],
        ),
        ("a,1,2 b,3,5 Total,4,7 SD,1.4,2.1 Max,3,5", [5, 6]),
    ],
)
def test_a_doubtful_summary_is_neither_fitted_nor_dropped_unasked(read, rows, lines):
    content = "name,area,price\n" + rows.replace(" ", "\n")
    with pytest.raises(ValueError, match=re.escape(f"skip={lines}") + ".*totals=False"):
        read(content)
    assert set(lines) <= set(read(content, skip=lines).dropped)
    assert len(read(content, totals=False).y) == len(rows.split(" "))


@pytest.mark.parametrize("codes", ["12A,14A,3A", "4th,5th,9th", "1 Jan,2 Jan,3 Jan", "9am,8am,1pm"])
def test_codes_are_not_numbers_with_a_unit(read, codes):
    rows = [f"{code},{x},{y}" for code, (x, y) in zip(codes.split(","), ROWS[1:])]
    data = read("\n".join(["code,area,price", *rows]))
    assert (data.x.tolist(), data.left_out) == (X, ("code",))


def test_a_total_is_found_far_from_both_ends(read):
    rows = "a,1,2\n" * 500
    assert read(f"name,area,price\n{rows}TOTAL,500,1000\n{rows}").dropped == (502,)


def test_a_foreign_label_may_stand_in_a_column_of_numbers(read):
    data = read("year,area,price\n2021,1.5,3\n2022,20,-5.25\n2024,1200,7\nYhteensä,1221.5,4.75")
    assert (data.x[:, 0].tolist(), data.dropped) == ([2021, 2022, 2024], (5,))


def test_a_total_is_found_beside_as_many_ratios(read):
    rows = ["121,2403,20,12.5", "342,5117,15,18.1", "215,6450,30,9.4", "678,13970,20.6,13.3"]
    assert read("\n".join(["units,price,each,margin", *rows])).dropped == (5,)


def test_the_rows_of_pandas_describe_are_asked_about(read):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(9, 2)), columns=["area", "price"])
    with pytest.raises(ValueError, match=r"skip=\[11, 12, 13, 14, 15, 16, 17, 18\]"):
        read(pd.concat([frame, frame.describe()]).to_csv())


def test_subtotals_of_thousands_of_rows_are_found(read):
    groups = np.random.default_rng(0).integers(100, 999, (3, 5000, 2))
    rows = np.concatenate([groups, groups.sum(axis=1, keepdims=True)], axis=1).reshape(-1, 2)
    content = "area,price\n" + "".join(f"{x},{y}\n" for x, y in rows)
    assert read(content).dropped == (5002, 10003, 15004)


def test_columns_that_are_not_used_still_tell_of_a_total(read):
    content = "area,tax,rent,price\n1,203.17,77.31,2\n2,511.42,19.08,5\n3,714.59,96.39,7"
    assert read(content, features="area").dropped == read(content).dropped == (4,)


def test_a_feature_that_looks_like_identifiers_is_pointed_out(read):
    content = "Matrikel,area,price\n" + "".join(f"{70000 + i**3},{i % 4},{i}\n" for i in range(12))
    assert "Check Matrikel: every row has its own whole number" in repr(read(content))
    assert "Check" not in repr(read(content, features="Matrikel"))


def test_three_decimals_are_believed_where_nothing_speaks_against_them(read):
    assert read("a,price\n1,$3.459\n2,$3.600").y.tolist() == [3.459, 3.6]
    assert read("a,price\n1,€1.459\n2,€1.6").y.tolist() == [1.459, 1.6]
    assert read("a,price\n1,1.125\n2,3\n3,1.250").y.tolist() == [1.125, 3, 1.25]


def test_commas_in_dollars_group_thousands(read):
    assert read('area,price\n1,"$516,300"\n2,"$1,200"').y.tolist() == [516_300, 1200]


def test_a_cell_that_groups_its_own_thousands_settles_the_others(read):
    content = "area;price\n" + "1;150.000\n" * 50 + "2;1.250.000"
    assert read(content).y[-2:].tolist() == [150_000, 1_250_000]


def test_columns_that_cost_rows_or_hold_codes_are_named(read, capsys):
    rows = [f"{i},{i if i < 3 else ''},{'A/' * (i < 2)}{i},{i % 7}" for i in range(20)]
    content = "\n".join(["area,pool,ticket,price", *rows])
    assert "pool (blank in 17 rows), ticket (numbers mixed with text" in repr(read(content))
    assert len(read(content, features="pool").y) == 3
    assert "Values are missing in pool (17)." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("names", "encoding"), [("面积,房龄,价格", "gbk"), ("Größe;Alter;Preis", "cp1252")]
)
def test_rows_of_digits_do_not_drown_the_header(read, names, encoding):
    *features, target = re.split("[,;]", names)
    rows = (names[-6 if ";" in names else 2].join(f"{i} {i % 9} 7".split()) for i in range(2000))
    assert read("\n".join([names, *rows]).encode(encoding), target).feature_names == (*features,)


def test_lakhs(read):
    assert read('area,price\n1,"12,50,000"\n2,"1,21,00,000"').y.tolist() == [1_250_000, 12_100_000]


def test_an_unused_column_can_confirm_the_usual_mark_but_not_overturn_it(read):
    assert read("a;area;price\n1,5;1;1.200", features="area").y.tolist() == [1200]
    assert read('a,area,price\n"1,2",1,1.200', features="area").y.tolist() == [1.2]
    with pytest.raises(ValueError, match="decimal="):
        read("a;area;price\n1.2;1;1.200", features="area")


def test_skipped_lines_are_dropped_whatever_they_hold(read):
    data = read(
        "area,price\nHow big?,How dear?\n1.5,3\n1,2,3\n20,-5.25\nx,y\n1200,7", skip=[2, 4, 6]
    )
    assert (data.x.tolist(), data.y.tolist(), data.dropped) == (X, Y, (2, 4, 6))


REFUSED = [
    ("", "is empty"),
    ("area,price\n", "no rows"),
    ("area,cost\n1,2", "no column 'price'.*'area', 'cost'"),
    ("Title\narea;cost\n1,5;2,5", "are 'area', 'cost' "),
    ("1,2\n3,4", "header=False"),
    (",area,price\n0,1,2\n\narea,rooms,price\n3,4,5", "line 2 looks like data"),
    ("area,area,price\n1,2,3", "columns 1, 2 share the name 'area'"),
    ("price,area,price\n1,2,3", "columns 1, 3 share"),
    ("name,price\na,1", r"Left out: name \(text\). To use words, name their column in features="),
    ("area,price\n1,\n,2", "every row lacks a value"),
    ("area;price\n1.234;2\n950;3", "line 2.*'1.234'.*decimal="),
    ('area,price\n5,2\n"1,234",3', "line 3.*'1,234'.*decimal="),
    ("area;price\n1,5;2,5\n2.5;3", "line 3.*'2.5'.*decimal="),
    ("area;rooms;price\n1.5;1;2,5\n2.5;2;3,5", "line 2.*'2,5'.*decimal="),
    ("day;area;price\n01.02;5;1.200\n02.02;6;950", "line 2.*'1.200'.*decimal="),
    ('a,price\n1,1.912\n2,"1,25"\n3,1.734', "line 3.*'1,25'.*'1.912': 1.912 with.* 1912 with"),
    ("a;price\n1;1.912\n2;1,25\n3;1.734", "line 3.*'1,25'.*decimal="),
    ('a,price\n"1,5",1.912\n2,1.734', "line 2.*'1,5'.*decimal="),
    ("a;price\n1,5;1.912\n" + "2;1.734\n" * 1000, "line 2.*'1,5', but line 2.*decimal="),
    ("a,price\n" + "2,1.734\n" * 1000 + '2,"1,25"', "line 1002.*decimal="),
    ('a,price,note\n1,2,dry\n2,5,"\n3,9,"\n4,1,wet', "line 3.*quotation mark"),
    ("a,price\n1,€95.000\n2,€120.000\n3,€950\n4,€88.500", "'€95.000': 95 with.* 95000 with"),
    ("a,price\n1,95.250 €\n2,120.125 €", "line 2.*decimal="),
    ("a,price\n1,95.000\n2,950\n3,88.500", "line 2.*'95.000'.*decimal="),
    ("area,age,price,rooms\n1,2,3\n4,5,6", "4 names, and from line 2 on no row has more than 3"),
    ("area\tprice\n1\t5\t3\n2\t7\t4", "line 2 has 3 cells.*row names"),
    ("area,age,price,note\n1,2,3,dry\n4,5,", "line 3 has 3 cells"),
    ("area  rooms  price\n 50  2  150\n120     330", "line 3 has 2 cells"),
    ("area,price,age,note\n1,2,3,dry\n4,5,wet", "line 3 has 3 cells"),
    ("area,price\n" + "1,2,\n" * 300 + "4,5,6", "line 302 has a value beyond"),
    ("area,price\nfifty,unknown\n1,2\n3,5", "line 2.*'unknown'.*skip="),
    (CLEAN + "fifty,unknown", "line 5.*'unknown'"),
    ("name,area,price\nAnn,1,3\nMax,2x,5\nBo,4,7", "line 3.*'2x'"),
    ("area,price\n1,5m\n2,6m", "line 2.*'5m'.*in full"),
    ("area,price\n1,$5 m\n2,$6 m", "line 2.*in full"),
    ("area,price\n1,5-\n2,4\n3,3", "line 2.*'5-'"),
    (CLEAN + "1,5,3\n", "line 5 has 3 cells"),
    ("area,price\n1,5,3\n2,5,4\n", "line 2 has 3 cells"),
    ("area,rooms,price\n1,2,3\n4,5\n6,7,8", "line 3 has 2 cells"),
    (f"area,price,code\n1,2,{2**63}\n4,5\n", "line 3 has 2 cells and"),
    ('a,area,price\n"b,1,2\n"c",3,4\nd,5,6', "line 2.*quotation mark"),
    (CLEAN + "1,2\n" * 99 + "1\x002,3\n", "line 104.*NUL"),
    ("area,price\n1,2024-01-02\n2,2024-01-03", "line 2.*mostly text"),
    ("area,price\n1,250k\n2,300k", "line 2.*'250k'.*in full"),
    ("area,price\n1 m,2\n2 m,3\n3 cm,4", "line 4.*'3 cm'.*same unit"),
    (workbook(a=[*ROWS, [1, "#DIV/0!"]]), "line 5.*#DIV/0!"),
    (workbook(a=[*ROWS, [1, True]]), "line 5.*True"),
    (workbook(a=[*ROWS, [1, datetime.date(2024, 1, 5)]]), "line 5.*2024-01-05"),
    (workbook(a=[["area", "b", "price"], [1, "=A2", 2], [2, "=A3", 3]]), "line 2.*no saved result"),
    (workbook(a=[["area", "price"], [1, "1,234"]]), "decimal="),
    (workbook(a=ROWS, b=ROWS), "'a', 'b'.*sheet="),
    (workbook(a=ROWS)[:900], "no readable workbook"),
    (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "Save it as CSV or xlsx"),
]


@pytest.mark.parametrize(("content", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_what_cannot_be_read_for_sure_is_refused(read, content, message):
    with pytest.raises(ValueError, match=f"^houses.csv: .*{message}"):
        read(content)


@pytest.mark.parametrize(
    "cell", ["1O", "1..2", "1_0", "10²", "5%", "<5", "1 2", "(5", "inf", "1e999", "#REF!"]
)
def test_one_bad_cell_does_not_cost_a_column_or_a_row(read, cell):
    content = f"area,rooms,price\n1,2,3\n{cell},4,5\n6,7,9\n"
    with pytest.raises(ValueError, match="line 3, column 'area'.*features="):
        read(content)
    assert read(content, features="rooms").x.tolist() == [[2], [4], [7]]


def test_arguments_settle_what_is_ambiguous(read):
    assert read("area;price\n1.234;2", decimal=".").x[0, 0] == 1.234
    assert read("area;price\n1.234;2", decimal=",").x[0, 0] == 1234
    assert read("Title\n1,2\n3,4", "column 2", header=False).y.tolist() == [2, 4]
    assert read("1,\n3,4\n5,6", "column 2", header=False).dropped == (1,)
    assert read("2019,2020\n3,4", 2020, header=1).feature_names == ("2019",)
    assert read("area   price\n 1.5  3\n20 -5.25\n1200  7", separator=" ").y.tolist() == Y
    assert read("ș,price\n1,2".encode("iso8859-16"), encoding="iso8859-16").feature_names == ("ș",)
    assert read(workbook(a=ROWS[:2], b=ROWS), sheet="b").y.tolist() == Y


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"decimal": ";"}, "decimal must"),
        ({"separator": "tab"}, "separator must"),
        ({"header": 0}, "header.*1 or more"),
        ({"skip": ["2"]}, "skip must"),
        ({"header": 9}, "line 9 is empty"),
        ({"encoding": "klingon"}, "klingon"),
        ({"features": ["area", "Price"]}, "not the target"),
        ({"features": []}, "feature"),
        ({"features": "area", "words": "town"}, "'town', so add that to features"),
    ],
)
def test_bad_arguments_are_named(read, options, message):
    with pytest.raises(ValueError, match=message):
        read(CLEAN, **options)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent.csv"):
        gd.read_table(tmp_path / "absent.csv", "price")


@pytest.mark.parametrize(
    ("feature", "target", "encoding"),
    [
        ("面积", "价格", "gbk"),
        ("Größe", "Preis in $", "cp1252"),
        ("面积", "价格", "utf-16"),
        ("x", "X", "utf-8"),
        ("land 1", "2020", "ascii"),
    ],
)
def test_names_are_kept_as_spelt(read, feature, target, encoding):
    data = read(f"{feature} ;{target}\n1,5;3\n2;2020\n".encode(encoding), target)
    assert (data.feature_names, data.target_name, data.y.tolist()) == (
        (feature,),
        target,
        [3, 2020],
    )


def test_features_come_in_the_order_asked_and_units_are_shown(read):
    data = read("a,b,c,price\n1,2%,3,4\n5,6%,7,9", features=["B", "a"])
    assert (data.x.tolist(), data.left_out) == ([[2, 1], [6, 5]], ("c",))
    assert "Units: b in %." in repr(data)


def test_what_comes_late_in_a_file_counts_too(read):
    top = "area;price\n" + "1;2\n" * (2 * grid.TOP_ROWS)
    assert read(top + "1.234;0,5").x[-1, 0] == 1234
    with pytest.raises(ValueError, match=f"line {2 * grid.TOP_ROWS + 2}.*decimal="):
        read(top + "1.234;5")


def test_a_long_column_may_change_its_spelling_or_go_wrong_at_the_end(read):
    top = "area,price\n" + "0.5,2\n" * 300_000  # more than pandas reads in one piece
    assert read(top + '"1,234",3').x[-2:, 0].tolist() == [0.5, 1234]
    with pytest.raises(ValueError, match="line 300002.*'True'"):
        read(top + "True,3")


def test_size_limits(read, tmp_path, monkeypatch):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(grid.MAX_BYTES + 1)
    with pytest.raises(ValueError, match="257 MiB, and the limit is 256 MiB"):
        gd.read_table(tmp_path / "big.csv", "price")
    monkeypatch.setattr(grid, "MAX_BYTES", 2**20)
    with pytest.raises(ValueError, match="expands to 2 MiB"):
        read(edited(workbook(a=ROWS), b"<sheetData>", b"<sheetData>" + b" " * 2**20))
    monkeypatch.setattr(sheets, "MAX_CELLS", 100)
    with pytest.raises(ValueError, match="100 cells"):
        read(workbook(a=[*ROWS, [None] * 50 + ["far"]]))


seeded = settings(derandomize=True, deadline=None, max_examples=80, database=None)
finite = st.floats(allow_nan=False, allow_infinity=False)


@seeded
@given(
    rows=st.lists(
        st.tuples(st.text('ab ,;"\n', max_size=4), finite | st.none(), finite), max_size=3
    ),
    separator=st.sampled_from(",;\t|"),
    mark=st.sampled_from(".,"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    title=st.sampled_from(["", "Houses, 2024; all\r\n\r\n"]),
)
def test_any_table_comes_back_exactly(read, rows, separator, mark, quoting, encoding, title):
    text = io.StringIO()
    text.write(title)
    writer = csv.writer(text, delimiter=separator, quoting=quoting)
    writer.writerow(["name", "area", "price"])
    kept, dropped = [], []
    for name, x, y in [*rows, ("last", 0.5, 1.5)]:
        if x is None:
            dropped.append(text.getvalue().count("\n") + 1)
        else:
            kept.append([x, y])
        writer.writerow([name, *("" if v is None else repr(v).replace(".", mark) for v in (x, y))])
    data = read(text.getvalue().encode(encoding), features="area", totals=False)
    assert (np.c_[data.x, data.y].tolist(), list(data.dropped)) == (kept, dropped)


@seeded
@given(
    amounts=st.lists(st.integers(-(10**7), 10**7), min_size=1, max_size=4),
    places=st.integers(0, 3),
    marks=st.sampled_from([".,", ",.", ", ", ".'"]),
)
def test_grouped_numbers_are_right_or_ask_for_the_mark(read, amounts, places, marks):
    values = [amount / 10**places for amount in amounts]
    cells = [f"{value:,.{places}f}".translate(str.maketrans(".,", marks)) for value in values]
    content = "area;price\n" + "".join(f"1;{cell}\n" for cell in cells)
    assert read(content, decimal=marks[0]).y.tolist() == values
    try:
        assert read(content).y.tolist() == values
    except ValueError as error:
        assert "decimal=" in str(error) and places in (0, 3)


@settings(seeded, max_examples=150)
@given(st.lists(st.sampled_from([*'12,,,;."\n\n -x', "NA", "Total", "True", "1,2\n"]), max_size=14))
def test_any_text_gives_finite_numbers_or_a_message_of_ours(read, pieces):
    try:
        data = read("area,price\n" + "".join(pieces))
    except ValueError as error:
        assert any(word in str(error) for word in ("line ", "every row", "no column", "no rows"))
    else:
        assert data.x.shape == (len(data.y), 1) and np.isfinite(np.c_[data.x, data.y]).all()
