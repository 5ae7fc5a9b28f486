"""Small files, each with a fault that readers of pages are known for, and their right values."""

import json
from pathlib import Path

import pytest

import reread

FOLDER = Path(__file__).with_name("faults")
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))
TEXT_CASES = [case for case in CASES if not case["file"].endswith(".pdf") and not case.get("warns")]


def by_file(cases):
    return pytest.mark.parametrize("case", cases, ids=[case["file"] for case in cases])


@by_file([case for case in CASES if not case.get("warns")])
def test_the_file_is_read_rightly(case):
    article = reread.read(FOLDER / case["file"])
    assert [text for text in case["has"] if text not in article.markdown] == []
    plain = "\n".join(block.text for block in article.blocks)
    assert [text for text in case["lacks"] if text in article.markdown or text in plain] == []
    found = {"title": article.title, "author": article.author, "published": article.date}
    assert {name: found[name] for name in found if name in case} == {n: case[n] for n in found if n in case}


@by_file([case for case in CASES if case.get("warns")])
def test_part_of_a_post_is_never_taken_for_the_whole(case):
    if case["file"] in ("consent-wall.html", "anubis.html"):
        with pytest.raises(reread.RereadError, match=r"consent|bot check"):
            reread.read(FOLDER / case["file"])
    else:
        assert reread.summarize(FOLDER / case["file"], model="offline").warnings


@by_file(TEXT_CASES)
@pytest.mark.parametrize(("encoding", "ending"), [("utf-16", "\r\n"), ("utf-8-sig", "\r")])
def test_it_reads_the_same_however_it_was_saved(case, encoding, ending, tmp_path):
    original = FOLDER / case["file"]
    copy = tmp_path / f"{original.stem}{original.suffix.upper()}"
    copy.write_bytes(original.read_text(encoding="utf-8").replace("\n", ending).encode(encoding))
    assert reread.read(copy).but(file="") == reread.read(original).but(file="")


@pytest.mark.parametrize(("file", "link"), [("feed-oldest-first.xml", "2025"), ("feed.json", "locks")])
def test_a_limit_takes_a_feeds_newest_post(file, link):
    assert [*map(str, reread.listed(FOLDER / file, 1))] == [f"https://blog.example/{link}"]
