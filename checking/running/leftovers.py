"""Prints, plots and windows that were left in a function cost it nothing: neither time nor an exception."""

import ast
import re
import sys
from collections.abc import Iterable
from typing import Any

from .slicing import root_of

PRINTS = ("print", "display")
_PYPLOT = "matplotlib.pyplot"
_MUTED = {
    _PYPLOT: ("savefig", "imsave", "show", "draw", "pause", "waitforbuttonpress", "tight_layout"),
    "cv2": ("imshow", "namedWindow", "resizeWindow", "moveWindow", "destroyWindow", "destroyAllWindows"),
}


def plotters(statements: Iterable[ast.stmt]) -> set[str]:
    """The names that a file has for pyplot."""
    names = {"plt"}
    for node in statements:
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names |= {each.asname or each.name for each in node.names if package + each.name == _PYPLOT}
    return names


def defuse(statement: ast.stmt, plotters: set[str]) -> None:
    """A `print(...)` may fail unnoticed. Of a `plt.plot(...)`, only the arguments are left, which may too.

    Where a result of pyplot's is used, as in `ax = plt.gca()`, its calls stay, and muting helps.
    """
    nodes = list(ast.walk(statement))
    uses = sum(isinstance(node, ast.Name) and node.id in plotters for node in nodes)
    lines = [
        (block, index, line.value)
        for node in nodes
        for part in ("body", "orelse", "finalbody")
        if isinstance(block := getattr(node, part, None), list)
        for index, line in enumerate(block)
        if isinstance(line, ast.Expr) and isinstance(line.value, ast.Call)
    ]
    plots = [call for *_, call in lines if _owner(call) in plotters]
    uses -= sum(isinstance(n, ast.Name) and n.id in plotters for call in plots for n in ast.walk(call))
    drawings = {  # such as the two of `fig, ax = plt.subplots()`
        name.id
        for node in nodes
        if isinstance(node, ast.Assign) and _owner(node.value) in plotters and _makes_axes(node.value)
        for name in ast.walk(node.targets[0])
        if isinstance(name, ast.Name)
    }
    for block, index, call in lines:
        if call in plots and not uses:
            kept = ast.Tuple([*call.args, *(keyword.value for keyword in call.keywords)], ast.Load())
        elif _owner(call) in plotters | drawings or getattr(call.func, "id", None) in PRINTS:
            kept = call
        else:
            continue
        handler = ast.ExceptHandler(ast.Name("Exception", ast.Load()), None, [ast.Pass()])
        guarded = ast.Try([ast.Expr(kept)], [handler], [], [])
        block[index] = ast.fix_missing_locations(ast.copy_location(guarded, block[index]))


def quiet_print(*values: Any, **options: Any) -> None:
    """Nobody reads the standard streams, so arrays are not formatted for them."""
    if options.get("file") in (None, sys.stdout, sys.stderr):
        values = tuple(value for value in values if isinstance(value, str))
    print(*values, **options)


def mute_libraries() -> None:
    """Those that have been imported no longer draw, save figures, open windows or wait for a key."""
    for module, names in _MUTED.items():
        if library := sys.modules.get(module):
            vars(library).update(dict.fromkeys(names, _nothing))
    if figure := getattr(sys.modules.get(_PYPLOT), "Figure", None):
        for name in _MUTED[_PYPLOT]:
            setattr(figure, name, _nothing)
    if opencv := sys.modules.get("cv2"):
        vars(opencv)["waitKey"] = lambda delay=0: -1  # its word for no key


def _nothing(*arguments: Any, **options: Any) -> None:
    pass


def _makes_axes(value: ast.expr) -> bool:
    return bool(re.search(r"\.(figure|subplots?|axes|gc[af])\(", ast.unparse(value)))


def _owner(value: ast.expr) -> str | None:
    """The `plt` of `plt.gca().invert_yaxis()`."""
    node = value.func if isinstance(value, ast.Call) else None
    if not isinstance(node, ast.Attribute):
        return None
    return next(iter(root_of(node)), None)
