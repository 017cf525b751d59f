"""The options that `grade`, `kit` and `gradescope` share."""

import os
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from ..classroom.grading.sandbox.policy import MEGABYTES
from .courses import chosen_course

if TYPE_CHECKING:
    from ..classroom.grading.assignments import Assignment


def add_assignment_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--contract", metavar="NAME", nargs="+", action="extend", default=[], help="what to grade; repeatable"
    )
    add("--points", metavar="FILE", help="a TOML file of points, such as `pca = 4` (default: 1 each)")
    add("--support", metavar="DIR", help="the course's own modules and data, which students' code may read")
    add("--seed", type=int, default=0, help="chooses the inputs (default: 0)")
    add("--seconds", type=float, help="processor time for one call (default: the contract's)")
    add(
        "--memory", metavar="MB", type=int, default=MEGABYTES, help=f"the memory limit (default: {MEGABYTES})"
    )


def chosen_assignment(options: Namespace) -> "Assignment":
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before NumPy loads: the workers fill the cores
    from ..classroom.grading.assignments import make_assignment

    return make_assignment(
        chosen_course(options),
        options.contract,
        points=options.points,
        support=options.support,
        seed=options.seed,
        seconds=options.seconds,
        megabytes=options.memory,
    )
