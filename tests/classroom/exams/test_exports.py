"""The files are read back by other people's readers, and scored as the two systems score them."""

import re
import zipfile
from dataclasses import replace
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest

from workings.authoring.answers import Answer, WrongAnswer
from workings.classroom import Layout, numbered_roster, write_exam
from workings.classroom.exams.exports.items import _as_number


@pytest.fixture(scope="module")
def exported(toy, tmp_path_factory):
    folder, layout = tmp_path_factory.mktemp("exports"), Layout("A/B <&> ]]>")
    roster, exports = numbered_roster(3), ["moodle", "qti"]
    return folder, write_exam(toy, ["toy"], roster, seed=1, folder=folder, layout=layout, exports=exports)


def answers(written, name):
    variants = (variant for question in written.exam.questions for variant in question.variants)
    return [answer for variant in variants for answer in variant.answers if answer.name == name]


def qti_items(folder, ending):
    archive = zipfile.ZipFile(folder / "qti.zip")
    resource = ElementTree.fromstring(archive.read("imsmanifest.xml")).find(".//*[@type='imsqti_xmlv1p2']")
    quiz = ElementTree.fromstring(archive.read(resource[0].get("href")))
    return [item for item in quiz.iterfind(".//{*}item") if item.get("title").endswith(ending)]


def test_what_a_quiz_cannot_mark_is_named(exported):
    left_out = [notice for notice in exported[1].notices if notice.startswith("Not exported")]
    assert len(left_out) == 2 and "halves of toy/3" in left_out[0] and "2 points for written" in left_out[1]


def test_moodle_choices_are_the_key_and_the_declared_mistakes(exported):
    parser = pytest.importorskip("moodle_xml_parser.parser")
    folder, written = exported
    read = parser.parse_file(folder / "moodle.xml")["multichoice"]
    assert len(read) == 3 + 3  # w in each variant, then trend, ends and m
    for question, answer in zip(read, answers(written, "w"), strict=False):
        scores = {
            re.search(r"\\\((.*)\\\)", each.answer)[1].strip(): each.score_fraction
            for each in question.options
        }
        assert scores == {answer.latex: 100, answer.mistakes[0].latex: 25, answer.mistakes[1].latex: 0}
        assert question.single and question.default_grade == 3
    assert {each.answer: each.score_fraction for each in read[3].options} == {
        "rises": 100,
        "falls": 0,
        "level": 0,
    }


def test_moodle_numbers_score_as_declared(exported):
    folder, written = exported
    quiz = ElementTree.parse(folder / "moodle.xml")
    numeric = quiz.findall("question[@type='numerical']")

    def score(question, typed):
        near = (
            it for it in question.findall("answer") if abs(float(it[0].text) - typed) <= float(it[-1].text)
        )
        return next((float(it.get("fraction")) for it in near), 0)

    for question, answer in zip(numeric, answers(written, "s"), strict=False):
        tries = (answer.value, answer.value + 0.1, float(answer.mistakes[0].text))
        assert [score(question, typed) for typed in tries] == [100, 0, 50]
    assert [score(numeric[-1], typed) for typed in (0.333, 0.3333, 0.334, 0.33)] == [100, 100, 0, 0]
    assert all(path.text.count("/") == 2 for path in quiz.findall("question/category/text"))
    assert r"\(s &lt; 99\)" in numeric[0].findtext("questiontext/text")
    (figure,) = quiz.findall("question/questiontext[file]")[:1]
    assert f"@@PLUGINFILE@@/{figure.find('file').get('name')}" in figure.findtext("text")


def test_qti_as_an_independent_reader_sees_it(exported):
    reader = pytest.importorskip("qti2latex")
    folder, written = exported
    for item, answer in zip(qti_items(folder, ": w"), answers(written, "w"), strict=True):
        assert reader.get_qti_metadata(item) == {
            "question_type": "multiple_choice_question",
            "points_possible": "3",
        }
        choices, (right,) = dict(reader.get_choices(item)), reader.get_correct_idents(item)
        assert len(choices) == 3 and answer.latex in choices[right]
    for item, answer in zip(qti_items(folder, ": s"), answers(written, "s"), strict=True):
        assert [float(key) for key in reader.get_correct_idents(item)] == [answer.value]
        assert "1 decimal place" in reader.get_item_stem(item)


def test_qti_margins_and_figures(exported):
    folder, _ = exported
    item = qti_items(folder, "entry 2")[0]
    low, high = (float(item.findtext(f".//{{*}}{bound}")) for bound in ("vargte", "varlte"))
    assert 0.332 < low <= 0.333 and 1 / 3 <= high < 0.334
    stem = qti_items(folder, ": trend")[0].findtext(".//{*}mattext")
    file = unquote(re.search(r'src="([^"]*)"', stem)[1]).removeprefix("$IMS-CC-FILEBASE$/")
    assert b"<svg" in zipfile.ZipFile(folder / "qti.zip").read(file)


def test_a_number_is_not_asked_where_rounding_would_accept_a_wrong_one():
    answer = Answer("x", "1/3", "x", "", value=1 / 3)
    assert _as_number(answer)
    assert not _as_number(replace(answer, mistakes=(WrongAnswer("close", "0.3334", ""),)))
    assert not _as_number(replace(answer, value=0.00004))
    assert not _as_number(replace(answer, decimals=6))
