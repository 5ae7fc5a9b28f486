"""A note remembers how much of it a model wrote, so that a worse summary does not replace it."""

import pytest

import reread
from tests.doubles.scripted import Scripted
from tests.doubles.writer import Faithful
from tests.posts import ENGLISH


@pytest.fixture
def whole():
    return reread.summarize(ENGLISH, model=Scripted(reply=Faithful()))


@pytest.fixture
def partial(whole):
    """As when the call for one section failed."""
    *written, last = whole.sections
    assert written
    return whole.but(sections=[*written, last.but(fell_back=True)])


def test_a_summary_with_one_quoted_section_does_not_replace_a_written_note(whole, partial):
    before = reread.save(whole, "notes/").path.read_bytes()
    saved = reread.save(partial, "notes/")
    assert (saved.kept, saved.path.read_bytes()) == (True, before)
    assert "partly quotes" in saved.warnings[0]


def test_a_partly_quoted_note_makes_way_for_a_written_one_but_not_for_quotes(whole, partial):
    reread.save(partial, "notes/")
    assert reread.save(reread.summarize(ENGLISH), "notes/").kept
    assert not reread.save(whole, "notes/").kept
