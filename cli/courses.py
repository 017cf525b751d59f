"""Chooses the course that a command works on."""

from argparse import Namespace

from ..authoring.courses import Course, load_course


def chosen_course(options: Namespace) -> Course:
    if options.course:
        return load_course(options.course)
    from ..problems import course

    return course
