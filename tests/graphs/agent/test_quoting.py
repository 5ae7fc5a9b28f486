"""Answers with no model."""

import random

import pytest
from markdown_it import MarkdownIt

import reread
from reread.graphs.agent import agent
from reread.graphs.agent.quoting import quotations
from reread.graphs.runtime import Wishes
from reread.graphs.text import count_words
from reread.graphs.values import Article, Block
from tests.runs import open_run

CODE = 'func sail() {\n\tfmt.Println("All aboard. Mind the gap.")\n\n\tferry.Depart("```")\n}'
KOREAN = [
    "여객선은 매일 아침 7시에 항구를 떠납니다.",
    "자전거는 무료로 실을 수 있습니다.",
    "겨울에는 항구가 업니다.",
]


def holding(*texts, kind="paragraph", **fields):
    blocks = [Block(id=f"b{n}", kind=kind, text=text, markdown=text) for n, text in enumerate(texts, 1)]
    return Article(title="Notes", blocks=blocks, **fields)


def test_a_listing_is_quoted_as_code_by_whole_lines():
    padding = "\n".join(f"var x{n} = a.B{n}" for n in range(30))
    answer = reread.ask("What does sail do?", holding(f"{padding}\n{CODE}\n{padding}", kind="code"))
    [fence] = [token for token in MarkdownIt().parse(answer.markdown) if token.type == "fence"]
    assert f"\n{CODE}\n" in fence.content
    assert fence.content.count("\n") < 15


def test_a_dotted_name_in_prose_stays_whole():
    text = "To leave, call ferry.Depart with a time.Duration value. It blocks."
    assert f"> {text}" in reread.ask("How do I call Depart?", holding(text)).markdown


@pytest.mark.parametrize(
    ("question", "block"),
    [
        ("How long does the crossing take?", "b1"),
        ("What does the author say about dogs?", "b2"),
        ("Who owns the ferry company?", None),
        ("Is there a restaurant or a hotel at the harbour?", None),
        ("What is it?", None),
        ("여객선은 언제 항구를 떠나나요?", "b1"),
        ("자전거는 어떻게 싣나요?", "b2"),
        ("여객선 회사의 매출은 얼마인가요?", None),
    ],
)
def test_a_word_in_common_is_not_an_answer(post, question, block):
    answer = reread.ask(question, post if question.isascii() else holding(*KOREAN, language="ko"))
    assert [source.id for source in answer.sources] == ([block] if block else [])
    assert [line[:10] for line in answer.shortfalls] == ([] if block else ["Not found."])


def test_a_wish_shortens_the_answer_and_a_summarys_length_does_not(post):
    def text(**facts):
        request = {"question": "How long is the crossing?", "article": post, **facts}
        return agent.invoke(request, context=open_run(words=10))["answer"]["text"]

    assert text(wishes=Wishes(words=10)) == "The crossing takes 40 minutes."
    assert count_words(text()) > 10


@pytest.mark.parametrize("seed", range(30))
def test_quotations_are_the_posts_own_words_and_keep_within_the_length(seed):
    draw = random.Random(seed)
    pieces = ["ferry ", "a.B ", "Dogs. ", "\n", "배가 갑니다. ", "船が出る。", "  ", "| "]
    kinds = draw.choices(["paragraph", "code", "table", "math", "list"], k=3)
    texts = {f"b{n}": "ferry " + "".join(draw.choices(pieces, k=draw.randrange(60))) for n in range(3)}
    blocks = [Block(id=id_, kind=kinds.pop(), text=text, markdown="") for id_, text in texts.items()]
    claims = quotations(blocks, "ferry", words := draw.randrange(1, 60))
    assert 0 < sum(count_words(claim.text) for claim in claims) <= words
    assert all(claim.text.removesuffix(" …") in texts[claim.evidence[0]] for claim in claims)
