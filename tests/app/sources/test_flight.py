"""A post that is only in a Next.js App Router payload."""

import contextlib
import json

import pytest
from hypothesis import given, strategies as st

from reread.graphs.values import RereadError
from tests.app.sources.test_page import MARKDOWN, PROSE, SENTENCES, read


def element(tag, children=None, **props):
    return ["$", tag, None, {"children": children, **props}]


def row(id_, value):
    return (
        f"{id_}:T{len(value.encode()):x},{value}"
        if isinstance(value, str)
        else f"{id_}:{json.dumps(value)}\n"
    )


def read_stream(stream, size=10**6):
    chunks = (
        json.dumps([1, stream[at : at + size]]).replace("<", "\\u003c") for at in range(0, len(stream), size)
    )
    return read("<p>Loading...</p>" + "".join(f"<script>self.__next_f.push({c})</script>" for c in chunks))


@given(st.integers(5, 400))
def test_rows_are_put_together_however_they_are_cut(size):
    post = [
        element("h2", "Costs"),
        element("p", "$a"),
        element(
            "p", ["$$5 buys <b> ", element("$L1", "a link", href="/more"), " and ", 3, False, "$undefined"]
        ),
        *(element("p", sentence) for sentence in SENTENCES),
        element("pre", element("code", "a = 1\n  b = 2")),
    ]
    layout = element("$L1", "$L5", notFound=element("p", "This page could not be found, so go back."))
    stream = (
        '1:I[97,["a.js"],"default"]\n:HL["/a.css","style"]\n'
        + row("a", "큐는 길었고\n기다림도 길었다 🙂 and so we measured it.")
        + row("5", element("article", post))
        + row("0", {"b": "build-id", "f": [["", element("html", element("body", layout))]]})
    )
    assert [block.markdown for block in read_stream(stream, size).blocks] == [
        "## Costs",
        "큐는 길었고 기다림도 길었다 🙂 and so we measured it.",
        "$5 buys \\<b> [a link](https://blog.example/more) and 3",
        *SENTENCES,
        "```\na = 1\n  b = 2\n```",
    ]


@pytest.mark.parametrize(
    ("text", "props"),
    [(PROSE, {"dangerouslySetInnerHTML": {"__html": "$a"}}), (MARKDOWN, {"post": {"content": "$a"}})],
    ids=["HTML", "Markdown"],
)
def test_a_post_that_is_handed_to_a_component_is_read(text, props):
    article = read_stream(row("a", text) + row("5", element("$L1", **props)))
    assert [block.text for block in article.blocks] == SENTENCES


def test_rows_that_name_each_other_do_not_multiply():
    rows = [row(f"{at:x}", [f"${at + 1:x}"] * 9) for at in range(40)]
    article = read_stream("".join(rows) + row("28", [*(element("p", each) for each in SENTENCES), "$1"]))
    assert [block.text for block in article.blocks] == SENTENCES


VALUES = st.recursive(
    st.sampled_from(["$", "$1", "$L2", "p", "a b", None, 1]),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.builds(element, inner, inner, style=inner, dangerouslySetInnerHTML=inner, content=inner)
    ),
    max_leaves=10,
)


@given(st.lists(VALUES, max_size=3), st.text(max_size=20))
def test_any_payload_is_read_or_refused(values, rest):
    with contextlib.suppress(RereadError):
        read_stream("".join(row(at, value) for at, value in enumerate(values)) + rest)
