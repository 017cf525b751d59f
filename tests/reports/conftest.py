import shutil

import pypdfium2
import pytest

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")


@pytest.fixture(params=["pip", pytest.param("tex", marks=needs_tex)])
def engine(request):
    return request.param


class Printed:
    """A PDF as an independent reader sees it."""

    def __init__(self, pdf):
        self.pages = list(pypdfium2.PdfDocument(pdf))
        self.text = " ".join(" ".join(page.get_textpage().get_text_range() for page in self.pages).split())

    def narrowest_margin(self):
        """In points, between any ink and the left, right or bottom edge of its page."""
        margins = []
        for page in self.pages:
            picture = page.render(grayscale=True).to_pil()
            if ink := picture.point(lambda level: level < 200).getbbox():
                margins += [ink[0], picture.width - ink[2], picture.height - ink[3]]
        return min(margins)


@pytest.fixture
def printed():
    return Printed
