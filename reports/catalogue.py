"""What a course offers, as rows."""

from ..authoring.courses import Course


def list_problems(course: Course) -> list[dict[str, object]]:
    """Each problem's `id` and `title`, and whether it has `variants` for exams."""
    problems = course.problems.values()
    return [{"id": each.id, "title": each.title, "variants": each.variants is not None} for each in problems]


def list_contracts(course: Course) -> list[dict[str, object]]:
    """Each contract's `name` and `signature`, and the course's own `reference`, as module:function."""
    contracts = course.contracts.values()
    return [
        {"name": each.name, "signature": each.signature, "reference": each.reference} for each in contracts
    ]
