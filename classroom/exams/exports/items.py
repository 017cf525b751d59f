"""Turns answers into what a quiz can mark by itself: one number, or one choice."""

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from html import escape

from ....algebra.evaluation import evaluate
from ....algebra.scope import Scope
from ....authoring.answers import Answer, WrongAnswer
from ....reports.html import to_html
from ..posing import Posed
from ..setting import Setting

PLACES = 3  # the most that we ask for: Canvas keeps four


@dataclass(frozen=True)
class Response:
    """A number as text, or a choice as HTML, with its share of the points and the mistake behind it."""

    text: str
    credit: float
    mistake: str = ""


@dataclass(frozen=True)
class Item:
    """A numeric question, whose first response is the key, or else multiple choice."""

    html: str
    solution: str
    responses: list[Response]
    tolerance: float | None = None


@dataclass(frozen=True)
class Group:
    """One question of the quiz. Each student is to draw one of its items."""

    title: str
    points: float
    items: list[Item]


Part = tuple[str, list[Response], float | None]  # a prompt in LaTeX, its responses and its tolerance


def question_bank(setting: Setting) -> tuple[list[Group], list[str]]:
    """The groups, and a notice for each thing that a quiz cannot mark."""
    groups, notices = [], []
    for number, (question, posed) in enumerate(zip(setting.exam.questions, setting.posed, strict=True), 1):
        first = posed[0].variant
        pages = [_html(each) for each in posed]
        for name in dict.fromkeys(it.name for each in posed for it in each.variant.answers if it.points):
            asked = [
                (page, answer)
                for page, each in zip(pages, posed, strict=True)
                for answer in each.variant.answers
                if answer.name == name
            ]
            made = _groups(f"{number}. {question.title}: {name}", asked)
            groups += made
            if not made:
                notices.append(f"Not exported: {name} of {question.id} is no number, and has no distractors.")
        if working := round(first.points - sum(answer.points for answer in first.answers), 6):
            notices.append(f"Not exported: the {working:g} points for written working in {question.id}.")
    return groups, notices


def _groups(title: str, asked: list[tuple[tuple[str, str], Answer]]) -> list[Group]:
    """The first form that suits every variant, or else the one that suits most."""
    forms = [[form(answer) for _, answer in asked] for form in (_as_number, _as_choice, _as_entries)]
    best = max(forms, key=lambda variants: sum(map(bool, variants)))
    size = max(map(len, best))
    return [
        Group(
            title if size == 1 else f"{title}, entry {at + 1}",
            asked[0][1].points / size,
            [
                Item(statement + to_html(parts[at][0], mathjax=True), solution, *parts[at][1:])
                for ((statement, solution), _), parts in zip(asked, best, strict=True)
                if len(parts) == size
            ],
        )
        for at in range(size)
    ]


def _html(posed: Posed) -> tuple[str, str]:
    statement = to_html(posed.variant.statement, posed.figures, mathjax=True)
    return statement, to_html(posed.solution, posed.solution_figures, mathjax=True)


def _as_number(answer: Answer) -> list[Part]:
    if answer.kind != "expression" or not isinstance(answer.value, int | float):
        return []
    terms = ((Scope(undeclared_are_real=True).read(each.text), each) for each in answer.mistakes)
    values = ((evaluate(term, {}).to_list(), each) for term, each in terms if not term.symbols)
    wrong = [(float(value), each) for value, each in values if isinstance(value, int | float)]
    return list(_numeric(f"Here, enter only ${answer.label}$", answer, answer.value, wrong))


def _as_entries(answer: Answer) -> list[Part]:
    if answer.kind != "expression" or not isinstance(answer.value, list):
        return []
    entries: dict[str, float] = {}
    for i, row in enumerate(answer.value, 1):
        if isinstance(row, list):
            entries |= {f"row {i}, column {j}": value for j, value in enumerate(row, 1)}
        else:
            entries[f"entry {i}"] = row
    parts = [
        part
        for where, value in entries.items()
        for part in _numeric(f"Here, enter only {where} of ${answer.label}$", answer, value, [])
    ]
    return parts if len(parts) == len(entries) else []


def _numeric(
    prompt: str, answer: Answer, value: float, wrong: list[tuple[float, WrongAnswer]]
) -> Iterator[Part]:
    """Nothing if these decimals cannot tell the key from zero or from a mistake."""
    places = PLACES if answer.decimals is None else answer.decimals
    tolerance = round(0.5 * 10**-places + 0.0001, 4)  # the student's rounding, and ours to four places
    rivals = [mistaken for mistaken, _ in wrong] + ([0.0] if value else [])
    if places <= PLACES and all(abs(rival - value) > 2 * tolerance for rival in rivals):
        responses = [Response(_decimal(value), 1.0)]
        responses += [Response(_decimal(mistaken), each.credit, each.name) for mistaken, each in wrong]
        yield f"{prompt}, to {places} decimal place{'s' * (places != 1)}.", responses, tolerance


def _as_choice(answer: Answer) -> list[Part]:
    def shown(latex: str) -> str:
        return to_html(f"${latex}$", mathjax=True)

    if answer.kind == "choice":  # its own options are the distractors, named where a mistake leads to one
        choices = {option: Response(escape(option), 0.0) for option in answer.options}
        choices |= {
            each.text: Response(escape(each.text), each.credit, each.name) for each in answer.mistakes
        }
        choices[answer.text] = Response(escape(answer.text), 1.0)
    else:
        choices = {it.text: Response(shown(it.latex), it.credit, it.name) for it in reversed(answer.mistakes)}
        choices[answer.text] = Response(shown(answer.latex), 1.0)
    mixed = sorted(choices.values(), key=lambda choice: sha256((answer.text + choice.text).encode()).digest())
    return [(f"Here, choose only ${answer.label}$.", mixed, None)] if len(mixed) > 1 else []


def _decimal(value: float) -> str:
    return f"{value:z.4f}".rstrip("0").rstrip(".")
