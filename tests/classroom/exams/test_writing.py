import json
import shutil
import subprocess

import numpy as np
import openpyxl
import pytest

from workings.classroom import read_exam
from workings.reports.pdf import can_print

NAMES = {"007": "Nguyễn", "008": "王伟", "009": "O'Neil & Co_1", "010": "=1+1", "a/b": r"\input{x} #1 $y"}


@pytest.fixture
def exam(run, toy_path, tmp_path):
    def exam(*arguments, roster=None, ids=("toy/1", "toy/2"), seed=1, folder="out", course=toy_path):
        if roster:
            rows = "".join(f"{id},{name}\n" for id, name in roster.items())
            (tmp_path / "roster.csv").write_text(f"id,name\n{rows}", encoding="utf-8")
            arguments += ("--roster", tmp_path / "roster.csv")
        return run(
            "exam", *ids, "--course", course, "--seed", seed, "-o", tmp_path / folder, "--json", *arguments
        )

    return exam


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_answers_agree_with_numpy_and_no_variant_repeats_early(exam):
    done = exam("--count", 12, ids=["toy/1"])
    givens = [tuple(row["given"].values()) for row in done.rows]
    assert len(set(givens[:11])) == 11 and ("[1, 2]", "[1, 2]") not in givens
    assert "11 variants for 12 papers" in done.err
    for row in done.rows:
        u, v = (np.array(json.loads(row["given"][name])) for name in "uv")
        assert {each["name"]: each["value"] for each in row["answers"]} == {"s": u @ v, "w": list(u @ v * v)}


def test_names_and_ids_come_out_intact(exam, out, pages):
    assert exam(roster=NAMES).status == 0
    for id, name in NAMES.items():
        for kind in ("papers", "keys"):
            text = pages(out / kind / f"{id.replace('/', '%2F')}.pdf")[0].replace("’", "'")
            assert id in text and (name in text or not can_print(name))
    _, *rows = openpyxl.load_workbook(out / "answers.xlsx").active.rows
    assert {row[0].value: row[4].value for row in rows} == NAMES
    assert [(row[1].value, row[2].value) for row in rows[:3]] == [
        ("toy/1", "s"),
        ("toy/1", "w"),
        ("toy/2", "z"),
    ]
    assert {(row[3].value, row[3].number_format, row[4].data_type) for row in rows} == {(None, "@", "s")}


def test_a_name_that_no_font_has_gives_way_to_the_id(exam, out, pages):
    done = exam(roster={"007": "Ada \U0010fffd", "\U0010fffd": "Bo"})
    assert "shows the id 007" in done.err
    assert "No installed font" in pages(out / "papers/007.pdf")[0]
    assert "[U+10FFFD]" in pages(out / "papers/\U0010fffd.pdf")[0]


def test_a_paper_holds_nothing_of_the_key_or_of_others(exam, out, pages):
    first, _, second, _ = (row for row in exam(roster={"s1": "Ada", "s2": "Bo"}, ids=["toy/2", "toy/3"]).rows)
    own, other = (int(row["answers"][0]["value"][0]) for row in (first, second))
    secrets = [str(own), "plainly rises", "Its slope"]
    for text in ("".join(pages(out / "papers/s1.pdf")), (out / "latex/papers/s1.tex").read_text("utf-8")):
        assert str(own - 7) in text and "Ada" in text and "2 points" in text
        assert not any(secret in text for secret in [*secrets, "leftwards", str(other - 7), "s2"])
    assert all(secret in "".join(pages(out / "keys/s1.pdf")) for secret in secrets)
    assert not list((out / "latex/papers").glob("solution*"))


@pytest.mark.parametrize("room", [0, 12, 20])
def test_each_paper_starts_on_a_fresh_sheet(exam, out, pages, room):
    exam("--room", room, roster={"s1": "Ada", "s2": "Bo", "s3": "Cy"}, ids=["toy/1", "toy/2"])
    expected = []
    for id in ("s1", "s2", "s3"):
        own = pages(out / f"papers/{id}.pdf")
        assert all(id in page for page in own)
        expected += own + [""] * (len(own) % 2)
    assert pages(out / "print.pdf") == expected


def test_the_same_seed_gives_the_same_exam_with_any_number_of_workers(exam, tmp_path):
    one, two = (exam("--count", 48, "--workers", n, ids=["toy/2"], folder=str(n)) for n in (1, 2))
    assert one.out == two.out and len(list((tmp_path / "2/keys").iterdir())) == 48
    assert (tmp_path / "1/exam.json").read_bytes() == (tmp_path / "2/exam.json").read_bytes()
    assert exam("--count", 2, ids=["toy/2"], seed=2).rows != one.rows[:2]


def test_a_rerun_keeps_every_assignment_and_adds_newcomers(exam, out, pages):
    before = exam(roster={"s1": "Ada", "s2": "Bo"}).rows
    (source := out / "latex/papers/s1.tex").write_text("edited")
    (out / "papers/s1.pdf").unlink()
    after = exam(roster={"s0": "New", "s2": "Bob"})
    assert after.rows[:4] == before and [row["student"] for row in after.rows[4:]] == ["s0", "s0"]
    assert after.rows[4]["given"] not in [row["given"] for row in before]
    assert "kept in the exam: s1" in after.err and "'Bo' and is now 'Bob'" in after.err
    assert source.read_text() == "edited" and "Ada" in pages(out / "papers/s1.pdf")[0]
    assert "Bob" in pages(out / "papers/s2.pdf")[0] and "New" in "".join(pages(out / "print.pdf"))


def test_a_rerun_keeps_typed_answers(exam, out):
    exam("--count", 1)
    book = openpyxl.load_workbook(out / "answers.xlsx")
    book.active["D2"] = "2/3"
    book.save(out / "answers.xlsx")
    typed = (out / "answers.xlsx").read_bytes()
    assert "answers-2.xlsx" in exam("--count", 2).err
    assert (out / "answers.xlsx").read_bytes() == typed
    assert {cell.value for cell in openpyxl.load_workbook(out / "answers-2.xlsx").active["A"][1:]} == {"002"}


def test_an_exam_that_differs_is_never_overwritten(exam, out, toy_path, tmp_path):
    exam("--count", 2)
    before = snapshot(out)
    changed = tmp_path / "changed.py"
    changed.write_text(toy_path.read_text().replace("points=2, decimals=1", "points=2, decimals=2"))
    refusals = {
        "seed '1', not '2'": exam("--count", 2, seed=2),
        "problems": exam("--count", 2, ids=["toy/2", "toy/1"]),
        "versions": exam("--count", 2, "--versions", 2),
        "title": exam("--count", 2, "--title", "Resit"),
        "changed the answers of toy/1": exam("--count", 3, course=changed),
    }
    assert all(done.status == 2 and cause in done.err for cause, done in refusals.items())
    assert snapshot(out) == before
    (out / "exam.json").unlink()
    assert "in the way" in exam("--count", 2).err


def test_versions_have_one_table_of_answers(exam, out, pages):
    rows = exam("--versions", 5, ids=["toy/2", "toy/3"]).rows
    assert sorted(path.stem for path in (out / "papers").iterdir()) == list("ABCDE")
    assert "Version B" in pages(out / "papers/B.pdf")[0] and not (out / "copies").exists()
    (table,) = pages(out / "versions.pdf")
    assert all(str(int(row["answers"][0]["value"][0])) in table for row in rows[::2])
    assert table.count("rises") == 1 and "leftwards" in "".join(pages(out / "keys/B.pdf"))


def test_versions_go_round_the_roster(exam, out, pages):
    exam("--versions", 2, roster={"s1": "Ada", "s2": "Bo", "s3": "Cy"})
    exam("--versions", 2, roster={"s0": "New"})
    exam("--versions", 2)
    versions = {id: paper.version for id, paper in read_exam(out).papers.items()}
    assert versions == {"s1": "A", "s2": "B", "s3": "A", "s0": "B"}
    assert "Version B · s0 · New" in "".join(pages(out / "print.pdf"))


def test_latex_that_cannot_be_printed_stops_the_exam(exam, out, toy_path, tmp_path):
    (slip := tmp_path / "slip.py").write_text(toy_path.read_text().replace('r"Find $s', 'r"\\fnid $s'))
    done = exam("--count", 1, course=slip)
    assert done.status == 2 and "toy/1" in done.err and "fnid" in done.err and not out.exists()


def test_a_wrong_step_stops_the_exam(exam, out, toy_path, tmp_path):
    wrong = tmp_path / "wrong.py"
    last = '    page.apply(scaling().results["z"], points=2)\n'
    wrong.write_text(toy_path.read_text().replace(last, last + '    page.chain("z").equals("u - v")\n'))
    done = exam("--count", 1, course=wrong)
    assert done.status == 1 and "refuted" in done.err and not out.exists()


@pytest.mark.parametrize(
    "arguments", [(), ("--count", 0), ("--versions", 27), ("--count", 1, "--room", "nan")]
)
def test_bad_requests_write_nothing(exam, out, arguments):
    assert exam(*arguments).status == 2 and not out.exists()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
@pytest.mark.parametrize("kind", ["papers", "keys"])
def test_the_editable_source_compiles(exam, out, kind):
    exam(roster={"s1": "Nguyễn 王伟 O'Neil & Co_1"}, ids=["toy"])
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "s1.tex"]
    done = subprocess.run(command, cwd=out / "latex" / kind, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-600:]
