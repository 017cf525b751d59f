import datetime
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workings import InputError
from workings.classroom.tables import became_date, read_table, write_table

AWKWARD = [
    "007",
    "Nguyễn",
    "王伟",
    "O'Neil & Co_1",
    "=1+1",
    "-x",
    "@a",
    "'=1",
    "2/3",
    "[3, -2]",
    'a "b"\nc',
    "#N/A",
]


def read(tmp_path, content):
    path = tmp_path / "table.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(path, ["id", "answer"])


def workbook(tmp_path, *sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    return book, tmp_path / "table.xlsx"


@pytest.mark.parametrize(
    "content",
    [
        'id,answer\n007,"1,5"\n',
        "\ufeffID;Answer\r\n007;1,5\r\n;\r\n",
        "id\tanswer\r007\t1,5",
        "sep=;\nid;answer\n007;1,5\n",
        'Exam, week 3\n\n Id , ANSWER\n\n007, "1,5"\n',
        "answer;id;\n1,5;007;\n",
    ],
)
def test_csv_as_people_save_it(tmp_path, content):
    table = read(tmp_path, content)
    assert [(row[table.column("id")], row[table.column("answer")]) for row in table.rows] == [("007", "1,5")]


def test_rows_keep_their_line_numbers(tmp_path):
    assert [row.line for row in read(tmp_path, 'title\nid,answer\n1,"a\nb"\n\n2,c\n').rows] == [3, 6]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("1,2\n", "no header row"),
        ("id,answer\n1,[3, -2]\n", "line 2, column 3: this row has 3 cells"),
        ('id,answer\n1,"open\n2,b\n', "line 2: cannot read this row"),
        (b"id,answer\n1,\x81\x00\n", "this is not text"),
        (b"PK\x03\x04 cut short", "cannot read this as an xlsx"),
        (b"\xd0\xcf\x11\xe0", "old or a locked"),
    ],
)
def test_bad_files_are_refused_with_their_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_a_huge_cell_does_not_stop_the_table(tmp_path):
    assert read(tmp_path, f"id,answer\n1,{'9' * 200_000}\n2,x\n").rows[1].cells == ("2", "x")


def test_a_repeated_heading_is_ambiguous(tmp_path):
    with pytest.raises(InputError, match="two columns"):
        read(tmp_path, "id,answer,Answer\n1,2,3\n").column("answer")


def test_xlsx_cells_read_as_excel_shows_them(tmp_path):
    rows = [["id", "answer"], [7, datetime.datetime(2027, 2, 3)], [8.0, "=-x"], [9, 0.1 + 0.2]]
    book, path = workbook(tmp_path, [["Notes"]], rows)
    book.worksheets[-1]["A2"].number_format = "00000"
    book.save(path)
    first, *rest = read_table(path, ["id", "answer"]).rows
    assert first[0] == "00007" and became_date(first[1])
    assert [row.cells for row in rest] == [("8", "=-x"), ("9", "0.3")]


def test_two_sheets_with_a_table_are_ambiguous(tmp_path):
    book, path = workbook(tmp_path, [["id"], [1]], [["id"], [2]])
    book.save(path)
    with pytest.raises(InputError, match="both hold"):
        read_table(path, ["id"])


def test_dates_are_told_from_answers():
    assert all(map(became_date, ["03-Feb", "Feb-03", "2. Mrz", "2/3/2027", "2027-02-03 00:00:00", "2月3日"]))
    assert not any(map(became_date, ["2/3", "1/2/3", "2-a", "3.5", "-2", "2 mu", "1e-3", ""]))


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_written_text_comes_back_intact(tmp_path, suffix):
    path = write_table(tmp_path / f"t.{suffix}", ["id", "points"], [[text, -1.5] for text in AWKWARD])
    assert [row.cells for row in read_table(path, ["id"]).rows] == [(text, "-1.5") for text in AWKWARD]


def test_written_cells_are_never_formulas(tmp_path):
    rows = [["=1+1", None]]
    assert write_table(tmp_path / "t.csv", ["a", "b"], rows).read_text("utf-8-sig").split() == [
        "a,b",
        "'=1+1,",
    ]
    path = write_table(tmp_path / "t.xlsx", ["a", "b"], rows)
    assert b"<f>" not in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")
    assert [cell.number_format for cell in openpyxl.load_workbook(path).active[2]] == ["@", "@"]


@given(st.text("'=+-@\",;a1 ", min_size=1).map(str.strip).filter(bool))
def test_the_guard_on_csv_text_is_undone_exactly(tmp_path_factory, text):
    path = write_table(tmp_path_factory.getbasetemp() / "guard.csv", ["id", "answer"], [["1", text]])
    assert read_table(path, ["id", "answer"]).rows[0][1] == text


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_excels_encodings_are_read(tmp_path, encoding):
    (path := tmp_path / "class.txt").write_bytes("id\tname\r\n1\tPeña\r\n".encode(encoding))
    assert read_table(path, ["id"]).rows[0].cells == ("1", "Peña")


@pytest.mark.parametrize(
    ("row", "is_student"),
    [
        *(
            (row, False)
            for row in ("Total,", "TOTAL:,2", ",Total", "Total,2 students", "Total: 2,", "Mean,7.5")
        ),
        *((row, True) for row in ("sum,", "Sum,Sum Yee", "7,Total", "total,Tom Tal", "Max,", "Totalo,")),
    ],
)
def test_a_row_that_sums_up_is_left_out_and_announced(tmp_path, caplog, row, is_student):
    (path := tmp_path / "class.csv").write_text(f"id,name\n1,Ada\n{row}\n")
    assert len(read_table(path, ["id"]).rows) == 1 + is_student
    assert ("line 3" in caplog.text) != is_student
