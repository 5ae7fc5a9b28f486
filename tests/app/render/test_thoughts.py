import re

from hypothesis import given, strategies as st
from markdown_it import MarkdownIt

from reread.graphs.values import Solution, Thought
from reread.render.solution import render_solution
from reread.render.thoughts import render_mermaid, render_tree

TREE = [
    Thought(id=0, text="root", status="kept"),
    Thought(id=1, parents=[0], text="good", score=20, status="kept"),
    Thought(id=2, parents=[0], text="hopeless", score=0.001, status="pruned"),
    Thought(id=3, parents=[1], text="wrong", status="invalid", note="too big"),
]
HOSTILE = st.lists(
    st.sampled_from(["```", "\n", '"]', "<b>", "[a](http://x)", "\x1b[2J", " * ", "a", "# "])
).map("".join)


def test_a_tree_shows_scores_cuts_and_the_best_path():
    assert render_tree(TREE, 1).splitlines()[3:7] == [
        "* root",
        "├─ * good  [20]",
        "│  └─ ! wrong  (too big)",
        "└─ x hopeless  [0.001]",
    ]
    assert {"  t0 ==> t1", "  t0 -. pruned .-> t2"} <= set(render_mermaid(TREE, 1).splitlines())


def test_a_graph_shows_every_parent():
    graph = [
        Thought(id=0, text="a"),
        Thought(id=1, text="b"),
        Thought(id=2, parents=[0, 1], text="aggregate"),
    ]
    assert "#2 * aggregate  ← #0, #1" in render_tree(graph, 2)
    assert {"  t0 ==> t2", "  t1 ==> t2"} <= set(render_mermaid(graph, 2).splitlines())


@given(HOSTILE)
def test_a_models_text_stays_text(text):
    thoughts = [TREE[0].but(text=text), TREE[1].but(text=text + "!", answer=text)]
    solution = Solution(task="", problem="", status="unverified", answer=text, thoughts=thoughts, best=1)
    markdown = render_solution(solution) + "\n" + render_tree(thoughts, 1)
    html = MarkdownIt().render(markdown)
    assert not re.search("<a |<b>|<h1|\x1b", html)
    assert re.search(r'<h2>Thoughts</h2>\n<pre><code class="language-text">[^<]*</code></pre>\n$', html)
    assert re.fullmatch(r'  t0\["[^"<`\x1b]+"\]:::best', render_mermaid(thoughts, 1).splitlines()[1])
