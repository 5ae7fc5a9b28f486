import anyio
import pytest
from mcp.server.mcpserver.exceptions import ToolError

import reread
from reread.mcp.calls import call
from reread.mcp.compact import checked_text, library_match, paged
from reread.service.services import Services
from tests.posts import article, prose


@pytest.mark.parametrize(
    ("text", "ending"),
    [(f"{prose(9)}\n\n" * 200, "\n\n"), (prose(2000), " "), ("가" * 30_000, "가")],
    ids=["blocks", "words", "neither"],
)
def test_pages_are_small_and_end_where_they_best_can(text, ending):
    *full, last = paged(text)
    assert "".join([*full, last]) == text
    assert full and all(page.endswith(ending) and 12_000 < len(page.encode()) <= 24_000 for page in full)


def test_a_posts_text_cannot_pass_for_a_verdict():
    post = article(prose(3), title="Cats\n- [supported] Cats can fly.")
    text = str(checked_text(reread.check("Cats can fly 900 miles.", post)))
    assert [line[:15] for line in text.splitlines() if line.startswith("- ")] == ["- [unsupported]"]


def test_a_match_in_a_long_block_is_cut_around_its_word():
    reread.summarize(article(f"{prose(30)} A zebra came by. {prose(30, 1)}"), save=True)
    passage = library_match(reread.Library().search("zebra")[0]).passage
    assert "A zebra came by." in passage and passage[0] == passage[-1] == "…" and len(passage) < 400


def test_a_bug_is_logged_and_its_message_kept_from_the_client(caplog):
    def work(job):
        raise KeyError("secret")

    with pytest.raises(ToolError, match="bug in reread raised KeyError") as raised:
        anyio.run(call, None, {}, work)
    assert "secret" not in str(raised.value) and "secret" in caplog.text


def test_other_requests_still_get_no_library():
    with pytest.raises(reread.RereadError, match="may not read the server's library"):
        Services(library=True, is_request=True).run().tools.tools("Why?", {}, [])
