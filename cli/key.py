"""`workings key`"""

from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path
from textwrap import fill

from ..proof.standings import Standing
from ..reports.keys import write_keys
from ..reports.soundness import Unsound, list_stated
from ..workers.machine import cores
from .courses import chosen_course
from .output import emit, progress, tell


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("wanted", nargs="*", metavar="SHEET or ID", help="what to print (default: the whole course)")
    add("-o", "--output", default="keys", metavar="DIR", help="the folder to write to (default: keys)")
    add("--questions", action="store_true", help="print the sheets without solutions")
    add("--students", action="store_true", help="leave out the marking guides")
    add("--data", metavar="PATH", help="run the experiments on your own images and arrays")
    add("--draft", action="store_true", help="print undecided steps, flagged, instead of stopping")
    add("--engine", choices=["pip", "tex"], default="pip", help="tex uses an installed pdflatex")
    add("--paper", choices=["a4", "letter"], default="a4")
    add("--workers", type=int, default=min(cores(), 8), metavar="N", help="processes to use")


def run(options: Namespace) -> int:
    if options.data and not options.course:
        from ..problems.data import describe

        for line in describe(Path(options.data)):
            tell(line)
    chosen = ("questions", "students", "data", "draft", "engine", "paper", "workers")
    choices = {name: getattr(options, name) for name in chosen}
    try:
        keys = write_keys(
            chosen_course(options), options.wanted, options.output, progress=progress, **choices
        )
    except Unsound as unsound:
        tell(f"{unsound}\n\nworkings: nothing was written.")
        return 1
    for solution in keys.solutions:
        for finding in solution.unsupported:
            tell(f"{solution.id}: the data do not bear this out, so it was left out: {finding}")
        if options.json:
            emit(**solution.to_json())
    report = tell if options.json else print
    counts = Counter(step.standing for solution in keys.solutions for step in solution.steps)
    if counts:
        report("Steps: " + ", ".join(f"{counts[each]} {each}" for each in Standing if counts[each]))
    counts = Counter(answer.standing for solution in keys.solutions for answer in solution.answers)
    if counts:
        report("Answers: " + ", ".join(f"{counts[each]} {each}" for each in Standing if counts[each]))
    if listed := list_stated((solution.id, solution.answers) for solution in keys.solutions):
        report(fill(listed, 110))
    for path in keys.paths:
        if path.suffix == ".tex":
            report(f"Wrote {path.with_suffix('.pdf')}, .tex and .html")
    return 0
