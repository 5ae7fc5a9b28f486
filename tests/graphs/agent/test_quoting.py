"""Answers with no model."""

import random

import pytest
from markdown_it import MarkdownIt

import reread
from reread.graphs.agent import agent
from reread.graphs.agent.questions import understood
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


ENGLISH = [
    "The ferry leaves at seven.",
    "Bicycles travel free.",
    "Please save the post and explain it.",
]


@pytest.mark.parametrize(
    "question",
    [
        "Can you explain bicycles please?",
        "What does the post say about bicycles?",
        "What did I save about bicycles?",
        "What have I read about bicycles? Answer in Korean",
        "I'd like to know more about bicycles, thanks",
        "explain bicycles in 20 words",
        "자전거에 대해 설명해줘",
        "자전거에 대해서 좀 자세히 알려줄 수 있어?",
        "내가 저장한 글 중에 자전거 관련 내용 있어?",
        "이 글은 자전거에 대해 뭐라고 해?",
    ],
)
def test_words_that_frame_a_question_are_neither_sought_nor_missed(question):
    texts = ENGLISH if question.isascii() else [*KOREAN, "이 글에 대해 설명한 내용을 저장한 글이 있어요."]
    assert reread.ask(question, holding(*texts)).text == texts[1]


@pytest.mark.parametrize("question", ["How do I save it?", "What does POST do?"])
def test_such_a_word_can_still_be_the_subject(question):
    assert reread.ask(question, holding(*ENGLISH)).text == ENGLISH[2]


def test_a_length_in_the_question_is_kept(post):
    assert reread.ask("How long is the crossing, in 10 words?", post).text == "The crossing takes 40 minutes."


@pytest.mark.parametrize(
    ("which", "posts"),
    [
        ("the second post", ["p2"]),
        ("post 1", ["p1"]),
        ("the last article", ["p3"]),
        ("the 1st and 3rd posts", ["p1", "p3"]),
        ("두 번째 글", ["p2"]),
        ("마지막 글", ["p3"]),
        ("the fourth post", []),
        ("the posts", ["p1", "p2", "p3"]),
    ],
)
def test_a_question_keeps_to_the_posts_that_it_names(which, posts):
    three = [holding(f"Bicycles cost {n} euros.").but(title=f"Line {n}") for n in range(3)]
    answer = reread.ask(f"What does {which} say about bicycles?", three)
    assert sorted(source.post for source in answer.sources) == posts


def test_a_paragraph_that_posts_share_is_quoted_once():
    two = [holding(ENGLISH[1], own).but(title=own) for own in ("Ferries float.", "Trains roll.")]
    assert reread.ask("What about bicycles?", two).text == ENGLISH[1]


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("Who is the author of this post?", "Ada *Quay*"),
        ("이 글 누가 썼어?", "Ada *Quay*"),
        ("When was it published?", "2020-01-02"),
        ("언제 쓴 글이야?", "2020-01-02"),
        ("What's the post's title?", "Notes"),
        ("Who wrote Hamlet?", ""),
    ],
)
def test_the_author_date_and_title_come_from_the_posts_details(question, text):
    answer = reread.ask(question, holding(*ENGLISH, author="Ada *Quay*", date="2020-01-02"))
    assert answer.text == text
    assert "<em>Quay" not in MarkdownIt().render(answer.markdown)
    assert reread.Answer.model_validate_json(reread.dumps(answer, "json")).text == text


@pytest.mark.parametrize(
    ("question", "advice"),
    [
        ("What is this post about?", "ask for a summary"),
        ("What are the key points?", "ask for a summary"),
        ("핵심이 뭐야?", "요약을 요청"),
        ("Who wrote it?", "details do not give that"),
        ("저자가 누구야?", "기본 정보에는 없습니다"),
        ("호텔은 어디에 있나요?", "구절이 없습니다"),
    ],
)
def test_not_found_is_said_once_with_advice_in_the_questions_language(question, advice):
    [line] = reread.ask(question, holding(*ENGLISH)).markdown.splitlines()
    assert advice in line
    assert ("Not found" in line) == question.isascii()


@pytest.mark.parametrize("seed", range(10))
def test_a_subject_has_only_words_of_its_question(seed):
    draw = random.Random(seed)
    words = "the second post 2 in 20 words please ferry 글 두 번째 대해 배가 last and 0 , ?".split()  # noqa: SIM905
    for _ in range(50):
        question = draw.choices(words, k=draw.randrange(12))
        subject = understood(" ".join(question)).subject.split()
        assert set(subject) <= {*question, "the"}
        assert subject.count("ferry") == question.count("ferry")
