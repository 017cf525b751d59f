"""What `run_autograder` starts on Gradescope: `python -m workings.cli.autograder /autograder`."""

import sys
from pathlib import Path

from ..classroom.grading.autograder import autograde
from ..problems import course

if __name__ == "__main__":
    autograde(course, Path(sys.argv[1]))
