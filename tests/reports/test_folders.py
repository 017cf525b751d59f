"""The rule for output folders, apart from any command."""

import os
import shutil
import subprocess
import sys

import pytest

from workings import InputError
from workings.reports.files import write_atomically
from workings.reports.folders import output_folder


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def write(folder, files, command="key", complete=False, **options):
    with output_folder(folder, command, **options) as output:
        output.is_complete = complete
        for name, content in files.items():
            output.write(name, content)


def snapshot(folder):
    return {it.relative_to(folder).as_posix(): it.read_bytes() for it in folder.rglob("*") if it.is_file()}


def visible(folder):
    return {name: content.decode() for name, content in snapshot(folder).items() if name[0] != "."}


def refuses(folder, files, cause, **options):
    before = snapshot(folder)
    with pytest.raises(InputError, match=cause):
        write(folder, files, **options)
    assert snapshot(folder) == before


def test_our_own_files_are_replaced_wherever_the_folder_has_gone(out, tmp_path):
    write(out, {"a.tex": "1\n", "sub/b.tex": "1\n"})
    shutil.copytree(out, copy := tmp_path / "copy", copy_function=shutil.copyfile)
    (copy / "a.tex").write_bytes(b"1\r\n")
    write(copy, {"a.tex": "2", "sub/b.tex": "2"})
    assert visible(copy) == {"a.tex": "2", "sub/b.tex": "2"}


def test_an_edit_stops_the_whole_run_unless_there_is_nothing_new_to_write(out, caplog):
    write(out, {"a.tex": "1", "z.tex": "1"})
    (out / "z.tex").write_text("mine")
    refuses(out, {"a.tex": "2", "z.tex": "2"}, "z.tex: this has been changed")
    write(out, {"a.tex": "2", "z.tex": "1"})
    assert visible(out) == {"a.tex": "2", "z.tex": "mine"} and "Kept your changes to z.tex" in caplog.text
    refuses(out, {"z.tex": "2"}, "z.tex: this has been changed")


def test_a_file_of_the_user_or_of_another_command_is_not_replaced(out):
    write(out, {"class.html": "1"}, "marks")
    (out / "notes.tex").write_text("mine")
    refuses(out, {"notes.tex": "2"}, "notes.tex: this command did not write")
    refuses(out, {"class.html": "2"}, "class.html: this command did not write")


def test_a_users_file_does_not_become_ours_by_being_equal(out):
    out.mkdir()
    (out / "data.txt").write_text("same")
    write(out, {"data.txt": "same"}, complete=True)
    write(out, {}, complete=True)
    assert visible(out) == {"data.txt": "same"}


def test_an_input_is_not_replaced_even_if_we_wrote_it(out, tmp_path):
    write(out, {"a.csv": "1"})
    os.link(out / "a.csv", tmp_path / "other-name.csv")
    refuses(out, {"a.csv": "2"}, "a.csv: the run reads this file", inputs=[tmp_path / "other-name.csv"])


def test_an_older_folder_keeps_a_copy_of_what_is_replaced_in_any_later_run(out):
    out.mkdir()
    for name in ("a.tex", "b.tex", "same.tex"):
        (out / name).write_text("old")
    write(out, {"a.tex": "1", "same.tex": "old"}, signs=["a.tex"])
    write(out, {"a.tex": "2", "b.tex": "2", "same.tex": "2"}, signs=["a.tex"])
    assert sorted((it.name, it.read_text()) for it in out.glob("replaced/*/*")) == [
        ("a.tex", "old"),
        ("b.tex", "old"),
    ]
    (out / "a.tex").write_text("mine")
    refuses(out, {"a.tex": "3"}, "has been changed", signs=["a.tex"])


def test_what_is_saved_into_a_file_after_it_was_moved_is_kept_too(out):
    write(out, {"list.csv": "blank"})
    (out / "list.csv").write_text("typed")
    with output_folder(out, "key") as output:
        output.move("list.csv", "list-1.csv")
        output.set_aside("list.csv")
        (out / "list.csv").write_text("typed more")
        output.write("list.csv", "blank")
    assert sorted(visible(out).values()) == ["blank", "typed", "typed more"]


def test_stale_files_go_unless_they_were_edited(out):
    write(out, {"gone/a.html": "1", "b.html": "1", "c.html": "1"}, complete=True)
    (out / "b.html").write_text("mine")
    write(out, {"c.html": "2"}, complete=True)
    assert visible(out) == {"b.html": "mine", "c.html": "2"} and not (out / "gone").exists()


def test_a_name_is_ours_in_any_letter_case(out):
    write(out, {"Ada.html": "1"}, complete=True)
    (out / "Ada.html").rename(out / "ada.html")  # as macOS and Windows would show it
    write(out, {"ada.html": "2"}, complete=True)
    assert visible(out) == {"ada.html": "2"}


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges")
def test_a_link_is_neither_followed_nor_replaced_but_a_linked_folder_is_used(out, tmp_path):
    (shared := tmp_path / "shared").mkdir()
    out.mkdir()
    (out / "pages").symlink_to(shared)
    for content in "12":
        write(out, {"a.tex": "1", "pages/b.html": content})
    assert visible(shared) == {"b.html": "2"}
    (out / "a.tex").rename(tmp_path / "a.tex")
    (out / "a.tex").symlink_to(tmp_path / "a.tex")
    refuses(out, {"a.tex": "2"}, "a.tex: this link")


def test_what_cannot_be_written_is_found_before_anything_is(out):
    write(out, {"a.tex": "1", "z.tex": "1"})
    (out / "z.tex").chmod(0o444)
    refuses(out, {"a.tex": "2", "z.tex": "2"}, "z.tex: this is read-only")
    refuses(out, {"a.tex": "2", "z.tex/b": "2"}, "z.tex: this is where a folder must go")
    (out / "y.tex").mkdir()
    refuses(out, {"a.tex": "2", "y.tex": "2"}, "y.tex: this folder")


def test_a_failed_run_leaves_nothing(out):
    with pytest.raises(KeyboardInterrupt), output_folder(out / "deep", "key") as output:
        output.write("a.tex", "1")
        raise KeyboardInterrupt
    assert not out.exists()


def test_a_second_run_at_once_is_refused_and_spoils_nothing(out):
    with output_folder(out, "key") as output:
        output.write("a.tex", "first")
        for _ in range(2):
            with pytest.raises(InputError, match="another run is writing"):
                write(out, {"a.tex": "second"})
    assert visible(out) == {"a.tex": "first"}


DIES = """
import os, shutil, sys
from workings.reports.folders import output_folder
move = shutil.move
shutil.move = lambda draft, path: os._exit(9) if draft.name == "b.tex" else move(draft, path)
with output_folder(sys.argv[1], "key") as output:
    output.write("a.tex", "2"), output.write("b.tex", "2")
"""


def test_a_run_that_is_killed_half_way_leaves_no_lock_and_no_seeming_edit(out):
    write(out, {"a.tex": "1", "b.tex": "1"})
    assert subprocess.run([sys.executable, "-c", DIES, out]).returncode == 9
    assert visible(out) == {"a.tex": "2", "b.tex": "1"}
    write(out, {"a.tex": "3", "b.tex": "3"})
    assert visible(out) == {"a.tex": "3", "b.tex": "3"} and len(list(out.iterdir())) == 3


@pytest.mark.parametrize("record", ["{", '{"version": 1, "commands": {"key": {"files": {"../x": ["0"]}}}}'])
def test_a_damaged_inventory_is_named(out, record):
    write(out, {"a.tex": "1"})
    (out / ".workings.json").write_text(record)
    refuses(out, {"a.tex": "2"}, r"\.workings\.json: cannot read", complete=True)


def test_an_error_names_the_users_file_and_not_the_draft(out):
    (out / "taken").mkdir(parents=True)
    with pytest.raises(OSError) as alone:
        write_atomically(out / "taken", "1")
    with pytest.raises(OSError) as within:
        write(out, {"x" * 300: "1"})
    assert (alone.value.filename, within.value.filename) == (str(out / "taken"), str(out / ("x" * 300)))
