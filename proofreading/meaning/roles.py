"""The role of a line by its form alone. It becomes a step or a consequence if it turns out to follow."""

from ...algebra.scope import Scope
from ..findings import Role
from .argument import Argument
from .expressions import Expression
from .lines import SIGNS, Line
from .problems import key_of


def role_of(argument: Argument, line: Line, scope: Scope) -> tuple[Role, bool]:
    """And whether it gives a new value to what had one."""
    link, left, right = line
    at, sign = link.position, SIGNS[link.sign]
    if not (isinstance(left, Expression) and isinstance(right, Expression)):
        return Role.OTHER, False
    if sign == "=" and at.link == 0 and left.head == "slope":
        function = left.parts[0]
        is_bare = function.head in ("name", "use", "opaque")
        key = function.label[0] if function.head == "use" else key_of(function)
        return (
            Role.ASSUMPTION if is_bare and not argument.definitions.entry(key, link) else Role.STEP
        ), False
    if sign == "=" and at.link == 0 and left.head in ("name", "use", "opaque", "moment"):
        if left.head == "moment" or (left.head == "use" and key_of(left) == left):
            return Role.ASSUMPTION, False
        declared = scope.find(left.label.spelling) if left.head == "name" else None
        return Role.DEFINITION, bool(
            argument.definitions.entry(key_of(left), link) or (declared and declared.parts)
        )
    if sign == "=" and right.head == "name" and right.label.stem != "I" and right.label not in left.letters:
        is_new = not any(right.label in each.letters for each in argument.before(line))
        if is_new and not argument.definitions.entry(right.label, link):
            return Role.DEFINITION, False
    is_set = at.link == at.links - 1 and left.letters and not right.letters  # as in f'(x) = 2x = 0
    return (Role.STEP if at.links > 1 and sign in "=∝" and not is_set else Role.ASSUMPTION), False
