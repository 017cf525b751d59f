"""Each variant's own key earns full marks, and each declared mistake is named.

A few variants of each pool are tried. With WHOLE_POOLS=1 in the environment, all of them are.
"""

import os
from contextlib import suppress
from random import Random

import pytest

from workings import Degenerate, course
from workings.classroom.marking.examiner import examine
from workings.classroom.marking.records import Scheme, Task

SAMPLE = 3


def faults(page):
    answers = {answer.name: answer for answer in page.answers if answer.kind != "measurement"}
    scheme = Scheme(page.given_values, answers)
    for name, answer in answers.items():
        sources = answer.follows.earlier if answer.follows else ()
        earlier = tuple((each, answers[each].text) for each in sources)
        for text in (answer.text, answer.latex, f"${answer.latex}$"):
            ruling = examine(Task(scheme, name, text, earlier))
            if (ruling.verdict, ruling.share) != ("right", 1):
                yield page.given_values, name, text, ruling
        for wrong in answer.mistakes:
            for text in (wrong.text, wrong.latex):
                ruling = examine(Task(scheme, name, text, earlier))
                if (ruling.verdict, ruling.share, ruling.mistake) != ("wrong", wrong.credit, wrong.name):
                    yield page.given_values, name, text, wrong.name, ruling


@pytest.mark.parametrize("id", [id for id, problem in course.problems.items() if problem.variants])
def test_keys_earn_full_marks_and_mistakes_are_named(id):
    variants, pages = course.problems[id].variants, []
    for given in Random(id).sample(variants.pool, len(variants.pool)):
        with suppress(Degenerate):
            pages.append(variants.pose(given))
        if len(pages) == SAMPLE and not os.environ.get("WHOLE_POOLS"):
            break
    assert pages
    assert [fault for page in pages for fault in faults(page)] == []
