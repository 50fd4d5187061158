import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tauglich.engine.errors import FileError
from tauglich.engine.files.decoding import decode_text, read_text
from tauglich.engine.limits import MAX_FILE_BYTES

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
TEXT = "title: „Büro“ für 5 €\ntask: Sag „Gruß“ – Größe\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_way_of_saving_gives_the_same_text(encoding, line_end):
    assert decode_text(TEXT.replace("\n", line_end).encode(encoding), "f") == TEXT


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    "text", ["", "5 €", "a: ä\n", "KEY=$\n", "**Ja**, 5 € (±2 %)", "# coding: cp1252\na: ü\n"]
)
def test_short_texts_and_symbols_are_not_mistaken(text, encoding):
    assert decode_text(text.encode(encoding), "f") == text


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0\r\x1a\ufeff")),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
)
def test_any_unicode_comes_back_unchanged(text, encoding):
    assert decode_text(text.encode(encoding), "f") == text


def test_marks_left_by_joining_files_are_dropped():
    assert decode_text(2 * "a: 1\n".encode("utf-8-sig") + b"\x1a", "f") == "a: 1\na: 1\n"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "f: This is not a text file"),
        (bytes(100), "f: This is not a text file"),
        (codecs.BOM_UTF16_LE + "a\nb".encode("utf-16-le")[:-1], "f: This is not a text file"),
        (b"a: 12\nb: \x81\n", "Save it as plain UTF-8"),
    ],
)
def test_what_cannot_be_read_safely_is_refused(data, message):
    with pytest.raises(FileError, match=message):
        decode_text(data, "f")


def test_a_file_over_the_limit_is_refused(tmp_path):
    (tmp_path / "big").write_bytes(b"a" * (MAX_FILE_BYTES + 1))
    with pytest.raises(FileError, match="over the limit"):
        read_text(tmp_path / "big")


def test_a_missing_file_suggests_its_neighbour(tmp_path):
    (tmp_path / "trials.yaml").touch()
    with pytest.raises(FileError, match=r"no such file\. Did you mean 'trials\.yaml'"):
        read_text(tmp_path / "trials.yml")


def test_a_folder_is_named_as_such(tmp_path):
    with pytest.raises(FileError, match="is a folder"):
        read_text(tmp_path)


@given(st.binary(max_size=40))
def test_any_bytes_give_clean_text_or_a_message(data):
    try:
        text = decode_text(data, "f")
    except FileError as error:
        assert error.problems[0].file == "f"
    else:
        assert not {"\r", "\0"} & set(text)
