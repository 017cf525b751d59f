from pathlib import Path

import pypdfium2
import pytest

from workings import load_course


@pytest.fixture(scope="session")
def toy_path():
    return Path(__file__).with_name("course.py")


@pytest.fixture(scope="session")
def toy(toy_path):
    return load_course(toy_path)


@pytest.fixture(scope="session")
def pages():
    """The text of each page of a PDF, as PDFium reads it."""
    return lambda path: [
        page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(path.read_bytes())
    ]
