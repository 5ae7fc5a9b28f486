import pytest

from reread import Article, Block
from reread.graphs.merge.subjects import Subjects


@pytest.mark.parametrize(
    ("first", "second", "heading"),
    [
        ("Pick a version control system.", "Version control systems keep history.", "Version control system"),
        ("작업 증명을 구현한다.", "작업 증명은 느리다.", "작업 증명"),
        ("We quickly deploy it.", "They quickly deploy that.", None),
    ],
)
def test_a_shared_noun_phrase_becomes_a_heading(first, second, heading):
    blocks = [
        [Block(id="b1", kind="paragraph", text=f"{text} {text}", markdown="")] for text in (first, second)
    ]
    subjects = Subjects([Article(title="", blocks=own) for own in blocks])
    assert subjects.group({0: first, 1: second}, {0: {0}, 1: {1}}) == ({heading: [0, 1]} if heading else {})
    assert subjects.group({0: first, 1: second}, {0: {0}, 1: {0}}) == {}
