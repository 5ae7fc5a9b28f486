import os

import pytest

from reread.files import replace_file


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot replace a file that is open")
def test_the_old_file_is_never_written_over_so_a_reader_or_a_crash_finds_it_whole(tmp_path):
    (note := tmp_path / "note.md").write_bytes(b"The old note, whole.")
    with note.open("rb", buffering=0) as reader:
        start = reader.read(8)
        assert replace_file(note, b"A new one.")
        assert start + reader.read() == b"The old note, whole."
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"A new one."]
