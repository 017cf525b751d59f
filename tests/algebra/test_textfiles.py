"""Files are read as Excel, Notepad and old editors save them."""

import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workings.algebra.errors import InputError
from workings.algebra.textfiles import decode_text, read_text

SAVINGS = [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8")]
SAVINGS += [(codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be")]


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")), st.sampled_from(SAVINGS))
def test_unicode_comes_back_whole(text, saving):
    mark, encoding = saving
    assert decode_text(mark + text.encode(encoding), "a.txt") == text


def test_only_windows_1252_is_announced(tmp_path, caplog):
    file = tmp_path / "class.csv"
    file.write_bytes("Peña\n".encode())
    assert read_text(file) == "Peña\n" and not caplog.text
    file.write_bytes(b"Pe\xf1a\r\nO\x92Neil\r")
    assert read_text(file) == "Peña\nO’Neil\n"
    assert "class.csv" in caplog.text and "Windows-1252" in caplog.text


@pytest.mark.parametrize("content", [b"\x81\x8d", "no mark".encode("utf-16-le"), codecs.BOM_UTF8 + b"\xf1a"])
def test_other_bytes_are_refused_by_name(content):
    with pytest.raises(InputError, match="notes.tex: .*save it as UTF-8"):
        decode_text(content, "notes.tex")
