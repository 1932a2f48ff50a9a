import gzip
import os
import stat
import threading
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rapier_dsl import files
from rapier_dsl.errors import InputError, LimitError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["", "é", "£5", "“a” – b\r\n", "+ADw- \x1b$B", "x" * 300_000 + "€"], ids=len)
def test_usual_encodings_are_read_however_short_or_long(text, encoding):
    assert files.decode(text.encode(encoding), "a.txt") == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_valid_utf8_stays_utf8(text):
    assert files.decode(text.encode(), "a.txt") == text


@pytest.mark.parametrize(
    "data", ["no mark".encode("utf-16-le"), b"\x89PNG\r\n\x1a\n\0\0\0\r", bytes(range(256))]
)
def test_what_is_not_text_is_refused(data):
    with pytest.raises(InputError, match=r"a\.txt: this is not text.*save it as UTF-8"):
        files.decode(data, "a.txt")


@pytest.mark.parametrize("text", ["„groß“", "“CAFÉ”", "«\xa0été\xa0»"])
def test_windows_1252_may_spell_some_utf8_by_chance(text):
    assert files.decode(text.encode("cp1252"), "a.txt") == text


def test_read_text_names_a_missing_or_oversized_file(write, monkeypatch):
    with pytest.raises(InputError, match=r"gone\.rule: No such file"):
        files.read_text(Path("gone.rule"))
    monkeypatch.setattr(files, "MAX_BYTES", 10)
    with pytest.raises(LimitError, match=r"big\.txt: larger than the limit"):
        files.read_text(Path(write("big.txt", "x" * 11)))


def test_a_failed_write_leaves_the_old_file_and_no_draft(write):
    path = Path(write("out.txt", "good"))
    with pytest.raises(KeyboardInterrupt), files.replacing(path) as out:
        out.write("half")
        out.flush()
        raise KeyboardInterrupt
    assert path.read_text() == "good"
    assert list(Path().iterdir()) == [path]


def test_replacing_keeps_links_and_modes(write):
    target, link = Path(write("real.txt", "old")), Path("link.txt")
    target.chmod(0o600)
    link.symlink_to(target)
    with files.replacing(link) as out:
        out.write("né\r\n")
    assert link.is_symlink()
    assert target.read_bytes() == "né\r\n".encode()
    assert stat.S_IMODE(target.stat().st_mode) == 0o600


def test_a_pipe_is_written_and_not_replaced(tmp_path):
    pipe, received = tmp_path / "pipe", []
    os.mkfifo(pipe)
    reader = threading.Thread(target=lambda: received.append(pipe.read_text()))
    reader.start()
    with files.replacing(pipe) as out:
        out.write("through")
    reader.join()
    assert received == ["through"]
    assert pipe.is_fifo()


def test_a_gz_name_is_compressed(tmp_path):
    with files.replacing(tmp_path / "a.jsonl.gz") as out:
        out.write("é\n")
    assert gzip.decompress((tmp_path / "a.jsonl.gz").read_bytes()) == "é\n".encode()


def test_an_error_names_the_output_and_not_its_draft(tmp_path):
    path = tmp_path / "missing" / "out.txt"
    with pytest.raises(FileNotFoundError) as raised, files.replacing(path):
        pass
    assert raised.value.filename == str(path)


def test_printable_shows_controls():
    assert files.printable("é\x1b[2J\n\u202e") == r"é\x1b[2J\n\u202e"
