from pathlib import Path

import pytest

import reread
from tests.posts import ENGLISH


@pytest.mark.parametrize(
    ("call", "hint"),
    [
        (lambda: reread.summarize(ENGLISH, word=50), "Did you mean words"),
        (lambda: reread.summarize(ENGLISH, search=True), "Did you mean on_search"),
        (lambda: reread.summarize(ENGLISH, options={}), "Unknown setting"),
        (lambda: reread.summarize("# A post\n\nIts text."), "Document"),
        (lambda: reread.summarize([ENGLISH, ENGLISH]), "one post"),
        (lambda: reread.check(Path(ENGLISH), ENGLISH), "must be a string"),
        (lambda: reread.check(str(ENGLISH), ENGLISH), "is a file"),
        (lambda: reread.ask(["Why?"], ENGLISH), "must be a string, not list"),
        (lambda: reread.ask("Why?", ENGLISH, tools=None), "list of LangChain tools"),
        (lambda: reread.solve("game24", [4, 9, 10, 13]), "must be a string, not list"),
        (lambda: reread.digest(None), "list of sources"),
        (lambda: reread.digest(Path(ENGLISH)), "list of sources"),
        (lambda: reread.digest([]), "at least one"),
    ],
)
def test_a_wrong_argument_is_named(call, hint):
    with pytest.raises(reread.RereadError, match=hint):
        call()
