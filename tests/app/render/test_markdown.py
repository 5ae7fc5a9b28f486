import re

import pytest
from hypothesis import given, settings, strategies as st
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from rich.console import Console

from reread.cli.terminal import Typeset
from reread.graphs.values import Solution, Thought
from reread.render.markdown import harmless
from reread.render.solution import render_solution

VIEWER = MarkdownIt().enable(["table", "strikethrough"])
PIECES = [
    *"\n\n\n `*_$|\\-:>#[]()!a1가", "\n\n", "    ", "```", "~~~", "**", "$$", "- ", "1. ", "|-|-|",
    "<b>", "<br>", "<img src=x>", "<!--", "[a](http://x)", "![a](x)", "[a]: x", "<http://x>", "&lt;b&gt;",
    "&#27;", "&#x202e;", "\x1b[2J", "\x9b", "\r", "\ufdd0", "\\(", "\\)", "\u2028", "\t",
]  # fmt: skip


def typeset(markdown):
    console = Console(width=200, color_system=None)
    with console.capture() as captured:
        console.print(Typeset(markdown))
    return captured.get().strip()


def solution_of(problem, answer, *steps):
    thoughts = [Thought(id=at, parents=[at - 1][:at], text=text) for at, text in enumerate([problem, *steps])]
    return Solution(
        task="problem",
        problem=problem,
        status="unverified",
        answer=answer,
        thoughts=thoughts,
        best=len(steps),
    )


@pytest.mark.parametrize(
    "markdown",
    [
        "**5 minutes**, or *about* that: 3 * 4 = 12 and a_1 + a_2 < b.",
        "1. Pack\n   - socks\n   - `a*b`\n2. Go",
        "3. Third\n\n   More.\n\n4. Fourth",
        "| 날 | 비용 |\n| :-- | --: |\n| **첫날** | `a\\|b` |",
        "## Code\n\n````python\nif a < b:\n\n    print('```', '<b>')\n````",
        "> Quoted  \n> twice",
        "It costs **$5** or **$7**, and $a_i*b_i*c$ is TeX.",
    ],
)
def test_ordinary_markdown_comes_out_as_it_went_in(markdown):
    assert harmless(markdown) == markdown


@pytest.mark.parametrize(
    "text",
    [
        "2*3*4 = 24", "(a+b)*(c+d)*e", "2**3 + 4**2", "가로*세로*높이", "__init__ and H____", "1~2 or 3~4",
        "List<int>", "a[1] and C:\\dir", "-5 + 3", "+ 35", "42.", "2024. 3. 5.", "[a](b) ![c](d) <b>e</b>",
    ],
)  # fmt: skip
def test_arithmetic_and_what_is_not_allowed_show_as_they_were_typed(text):
    assert VIEWER.render(harmless(text)) == f"<p>{text.replace('<', '&lt;').replace('>', '&gt;')}</p>\n"
    assert typeset(harmless(text)) == text


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("답은 **12분(720초)**입니다.", "답은 <strong>12분(720초)입니다</strong>."),
        ('답은**"5"** 다', "<strong>답은&quot;5&quot;</strong> 다"),
        ("**API**(창구)를 **3*4**번", "<strong>API</strong>(창구)를 <strong>3*4</strong>번"),
        ("**http://a.example/b_c**", "<strong><code>http://a.example/b_c</code></strong>"),
        (r"\(x_1 * y_1\)", "$x_1 * y_1$"),
        ("HEART\nEMBER", "HEART<br />\nEMBER"),
    ],
)
def test_what_models_write_loosely_shows_as_they_mean_it(text, html):
    assert VIEWER.render(harmless(text)) == f"<p>{html}</p>\n"


def test_a_listing_is_closed_and_is_not_one_that_a_viewer_would_run():
    assert harmless("```dataviewjs\nrun()") == "```\nrun()\n```"


def test_text_that_some_viewer_would_read_a_tag_in_becomes_a_listing():
    assert harmless("$a\n`b$ <img src=x>`") == "```\n$a\n`b$ <img src=x>`\n```"


def test_a_listing_stays_inside_its_step_whatever_separates_its_lines():
    markdown = render_solution(solution_of("Why?", "So.", "```\na\n\u2028<b>\n```"))
    assert "<b>" not in VIEWER.render(markdown)


def test_emphasis_may_nest_to_any_depth():
    text = "*" * 3000 + "a" + "*" * 3000
    assert harmless(text) == text


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_no_text_makes_a_tag_link_image_or_escape_or_hides_the_verdict(text):
    markdown = render_solution(solution_of("Why?", text, text + ".", text + "!"))
    assert not re.search("[\x1b\x9b\r\u202e\ufdd0]", markdown + typeset(markdown))
    for viewer in (VIEWER, MarkdownIt().use(dollarmath_plugin)):
        html = viewer.render(markdown)
        assert not re.search("<a |<img|<b>|<!--|<h1", html)
        assert "<strong>Unverified.</strong>" in html


def test_a_korean_solution_has_its_answer_first_and_its_steps_keep_their_layout():
    solution = solution_of(
        "몇 분 걸리나요?", "**5분**입니다.", "속도:\n- 한 명 4편\n- 세 명 12편", "60 / 12 = 5"
    )
    answer, verdict, steps = render_solution(solution).split("\n\n", 2)
    assert (answer, verdict[:9]) == ("**5분**입니다.", "**검증되지 않은")
    assert steps == "## 풀이 과정\n\n1. 속도:\n\n   - 한 명 4편\n   - 세 명 12편\n\n2. 60 / 12 = 5\n"
