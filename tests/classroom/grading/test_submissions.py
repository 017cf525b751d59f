import io
import zipfile

import pytest

from workings import InputError
from workings.classroom.grading import submissions
from workings.classroom.grading.archives import files_in_zip
from workings.classroom.grading.submissions import enrolled, find_submissions, own_roster
from workings.classroom.roster import Roster, Student


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in (files if isinstance(files, dict) else dict.fromkeys(files, "")).items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture(params=["folder", "zip", "wrapped zip"])
def find(request, tmp_path):
    def find(files):
        files = files if isinstance(files, dict) else dict.fromkeys(files, b"")
        if request.param == "folder":
            for name, content in files.items():
                (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
                (tmp_path / name).write_bytes(content)
            return find_submissions(tmp_path)
        top = "class/" if request.param == "wrapped zip" else ""
        (tmp_path / "all.zip").write_bytes(zipped({top + name: content for name, content in files.items()}))
        return find_submissions(tmp_path / "all.zip")

    return find


def listing(found):
    return {submission.student.id: sorted(submission.read()) for submission in found}


def test_files_folders_and_zips(find):
    clutter = [".DS_Store", "__MACOSX/._a.py", "cy/.ipynb_checkpoints/hw.ipynb"]
    names = ["a.b.py", "bo.IPYNB", "cy/hw.py", "cy/lib/tools.py", "eve.pdf", *clutter]
    found, strays = find(dict.fromkeys(names, b"") | {"di.zip": zipped(["hw/main.py"])})
    assert listing(found) == {
        "a.b": ["a.b.py"],
        "bo": ["bo.IPYNB"],
        "cy": ["hw.py", "lib/tools.py"],
        "di": ["hw/main.py"],
    }
    assert [stray.answer for stray in strays] == ["eve.pdf"]


def test_canvas(find):
    found, _ = find(
        [
            "exampleada_LATE_101_7734_hw1-2.py",
            "exampleada_LATE_101_7735_tools (1).py",
            "müller_jo_102_7736_hw_1_2_final.py",
            "anon_x7Fq2_7737_hw1.py",
        ]
    )
    assert listing(found) == {
        "101": ["hw1.py", "tools.py"],
        "102": ["hw_1_2_final.py"],
        "anon_x7Fq2": ["hw1.py"],
    }
    assert [each.student.id for each in found if each.late] == ["101"]
    assert own_roster(found).system == "canvas"


@pytest.mark.parametrize("stems", [["hw_1_2_ada", "hw_1_2_bo"], ["ada_1_2_hw", "bo_1_3_hw"]])
def test_names_that_only_look_like_canvas(find, stems):
    assert list(listing(find([f"{stem}.py" for stem in stems])[0])) == stems


def test_canvas_with_a_shared_file_and_combining_marks(find):
    found, _ = find(["roeida_1_70_hw.py", "i\u0307nce_2_70_hw.py", "कुमारी_3_71_hw.py"])
    assert listing(found) == {id: ["hw.py"] for id in "123"}


def test_a_canvas_group_is_known_from_the_rosters_column(find):
    groups = {"1": "Team 1", "2": "Team 1", "3": "Team 2", "4": "Team 2"}
    roster = Roster(tuple(Student(id, identity={"Group": group}) for id, group in groups.items()))
    placed, queries = enrolled(find(["team1_2_70_hw.py", "roeida_3_71_hw.py"])[0], roster)
    assert [each.student.id for each in placed if each.files] == ["1", "2", "3"] and not queries


def test_moodle_respells_names(find):
    roster = Roster((Student("a", "Tom O’Hara"), Student("b", "Le\u0302 Vy"), Student("c", "Le Vy")))
    found, _ = find(["Tom OHara_1_assignsubmission_file/a.py", "Lê Vy_2_assignsubmission_file/b.py"])
    assert listing(enrolled(found, roster)[0][:2]) == {"a": ["a.py"], "b": ["b.py"]}


def test_names_that_windows_forbids_are_respelled(find):
    names = ["hw.py", "why?.txt", "Q: notes.txt", "aux/nul.txt"]
    found, _ = find({"ada.zip": zipped(names), "bo.py": b""})
    assert listing(found)["ada"] == ["%61ux/%6Eul.txt", "Q%3A notes.txt", "hw.py", "why%3F.txt"]


def test_utf8_names_without_their_flag():
    content = zipped(["Pe##a.py"]).replace(b"##", "ñ".encode())
    assert [file.path for file in files_in_zip(content, "all.zip")] == ["Peña.py"]


def test_moodle(find):
    found, _ = find(
        [
            "Ada Example_4412_assignsubmission_file/hw1.py",
            "Bo Sample_4413_assignsubmission_file_/src/hw1.py",
            "Bo Sample_4414_assignsubmission_file_hw1.py",
        ]
    )
    assert list(listing(found).items()) == [
        ("Participant 4412", ["hw1.py"]),
        ("Participant 4413", ["src/hw1.py"]),
        ("Participant 4414", ["hw1.py"]),
    ]
    roster = Roster((Student("a", "Ada Example"), Student("b1", "Bo Sample"), Student("b2", "Bo Sample")))
    placed, queries = enrolled(found, roster)
    assert [each.student.id for each in placed if each.files] == ["a", "Participant 4413", "Participant 4414"]
    assert ["several students" in query.problem for query in queries] == [True, True]


@pytest.mark.parametrize("path", ["../x.py", "a/../../x.py", "/x.py", "..\\x.py", "C:/x.py"])
def test_a_path_that_escapes_is_refused(path):
    with pytest.raises(InputError, match="leads out of the archive"):
        files_in_zip(zipped(["fine.py", path]), "all.zip")


def test_one_students_bad_zip_is_theirs_alone(find, monkeypatch):
    monkeypatch.setattr(submissions, "MOST_BYTES", 10_000)
    bad = {
        "too large": zipped({"a.py": " " * 10_001}),
        "leads out": zipped(["../a.py"]),
        "as a zip": b"no zip",
        "unusual method": zipped(["a.py"], zipfile.ZIP_BZIP2),
        "no .py file": zipped(["a.docx"]),
    }
    found, _ = find({f"{cause}.zip": content for cause, content in bad.items()} | {"z.py": b"1"})
    assert found.pop().read() == {"z.py": b"1"}
    assert len(found) == len(bad)
    for submission in found:
        with pytest.raises(InputError, match=submission.student.id):
            submission.read()


def test_a_link_is_not_followed(tmp_path):
    (tmp_path / "ada.py").write_text("right")
    (tmp_path / "bo.py").symlink_to(tmp_path / "ada.py")
    with pytest.raises(InputError, match="links"):
        find_submissions(tmp_path)[0][1].read()


def test_a_folder_without_submissions(tmp_path):
    with pytest.raises(InputError, match="found no submissions"):
        find_submissions(tmp_path)
