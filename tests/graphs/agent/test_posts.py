"""Questions about several posts at once."""

from dataclasses import replace

import pytest
from langchain_core.documents import Document
from langgraph.checkpoint.memory import InMemorySaver

import reread
from reread import workflows
from reread.graphs.agent import agent
from reread.graphs.runtime import Wishes
from reread.graphs.values import Article, Block, Exchange, SettingError
from reread.graphs.values.article import PREVIEW
from tests.doubles.scripted import Scripted
from tests.runs import open_run


def article(title, *texts, **fields):
    blocks = [
        Block(id=f"b{n}", kind="paragraph", text=each, markdown=each) for n, each in enumerate(texts, 1)
    ]
    return Article(title=title, blocks=blocks, **fields)


TRAIN = article(
    "The night train", "The train leaves at 22 each evening.", "Bicycles cost 9 euros on the train."
)
BUS = article("섬 버스", "버스는 한 시간마다 출발합니다.", "자전거는 버스에 실을 수 없습니다.", language="ko")


def asked(replies, posts, question="What of bicycles?", **settings):
    model = Scripted(reply=replies)
    return reread.ask(question, posts, model=model, **{"critic": "offline", **settings}), model.prompts


def test_one_search_finds_each_post_in_its_own_language(post):
    answer, prompts = asked(["Search[bicycles 자전거]", "Finish[NOT FOUND]"], [post, TRAIN, BUS])
    assert sorted(answer.steps[0].sources) == ["p1b2", "p2b2", "p3b2"]
    assert "[p2] Title: The night train\n  [p2b2] Bicycles cost" in prompts[1]
    told = [prompts[0].index(f"[p{n}] Post {n}") for n in (1, 2, 3)]
    assert told == sorted(told)
    assert '"ko": 섬 버스' in prompts[0]


@pytest.mark.parametrize(
    ("action", "sources"),
    [
        ("Search[p2 bicycles]", ["p2b2"]),
        ("Search[[P1] bicycles]", ["p1b2"]),
        ("Read[p2b1]", ["p2b1"]),
        ("Read[p2]", ["p2b0", "p2b1", "p2b2"]),
        ("Lookup[euros]", ["p2b2"]),
        *((f"Read[{id_}]", []) for id_ in ("b1", "p3b1", "p2b9", "lib1b1")),
    ],
)
def test_a_tool_goes_to_the_post_that_is_named(post, action, sources):
    step = asked([action, "Finish[NOT FOUND]"], [post, TRAIN])[0].steps[0]
    assert (step.sources, step.failed) == (sources, not sources)


def test_each_sentence_names_its_post_and_links_to_its_passage(post):
    text = "Bicycles travel free on the ferry. [p1b2] Bicycles cost 9 euros on the train. Dogs cost 31 euros."
    answer, _ = asked(["Search[bicycles]", f"Finish[{text}]"], [post, TRAIN])
    assert [claim.verdict for claim in answer.claims] == ["supported", "supported", "unsupported"]
    assert "ferry. (*The island ferry* [↗](https://example.org/ferry#:~:text=Bicycles" in answer.markdown
    assert "on the train. (*The night train*[^1])" in answer.markdown
    assert (
        "- Post 1: [The island ferry](https://example.org/ferry)\n- Post 2: The night train"
        in answer.markdown
    )


@pytest.mark.parametrize(
    ("sentence", "is_refused"),
    [
        ("The second post says that bicycles cost 9 euros.", False),
        ("The first post says that bicycles cost 9 euros.", True),
        ("According to post 3, bicycles cost 9 euros.", True),
        ("두 번째 글에 따르면 자전거 요금은 9유로입니다.", False),
        ("첫 번째 글에 따르면 자전거 요금은 9유로입니다.", True),
        ("The first post lets bicycles travel free, while on the train they cost 9 euros.", False),
        ("The first post lets bicycles travel free and the second charges 9 euros.", False),
        ("The crossing takes 22 minutes.", True),
        ("The bus leaves every hour and carries no bicycles.", False),
    ],
)
def test_a_sentence_is_checked_against_the_post_that_it_speaks_for(post, sentence, is_refused):
    language = "en" if sentence.isascii() else "ko"
    answer, _ = asked(
        ["Search[bicycles 자전거]", f"Finish[{sentence}]"], [post, TRAIN, BUS], language=language
    )
    assert (answer.claims[0].verdict == "unsupported") == is_refused


def test_a_post_that_was_read_in_part_says_so_beside_its_title(post):
    answer = reread.ask("What about bicycles?", [post, TRAIN.but(warnings=[PREVIEW])])
    assert answer.warnings == [f"The night train: {PREVIEW}"]
    assert "ferry)\n- Post 2: The night train · *" in answer.markdown


def test_the_critic_is_told_whose_each_passage_is_and_its_citation_is_kept(post):
    opinion = {"sentence": 1, "cites": ["p2b2"], "supported": True}
    replies = [
        "Search[bicycles 자전거]",
        "Finish[Post 2 bans bicycles from the bus.]",
        {"opinions": [opinion]},
    ]
    answer, prompts = asked(replies, [post, BUS], critic=None)
    assert prompts[2].index("ferry. [p1b2.2]") < prompts[2].index("[p2b0]") < prompts[2].index("[p2b2]")
    assert (answer.claims[0].verdict, answer.claims[0].evidence) == ("supported", ["p2b2"])


def test_a_post_that_cannot_be_read_is_a_shortfall_and_keeps_its_number(post):
    answer = reread.ask("What do bicycles cost?", [post, "missing.md", TRAIN])
    assert "Bicycles cost 9 euros on the train. (*The night train*" in answer.markdown
    assert "- Post 3: The night train" in answer.markdown
    assert [line[:19] for line in answer.shortfalls] == ["Left out missing.md"]


def test_a_list_of_one_post_or_of_documents_is_one_post(post):
    pages = [Document(block.text) for block in post.blocks]
    assert (
        reread.ask("Where must dogs stay?", [post]).markdown
        == reread.ask("Where must dogs stay?", post).markdown
    )
    assert reread.ask("Where must dogs stay?", pages).claims[0].evidence == ["b2"]


@pytest.mark.parametrize("source", [[], ["", "a.md"]])
def test_an_empty_source_is_not_taken_for_none(source):
    with pytest.raises(SettingError, match="empty"):
        reread.ask("Why?", source)


def test_a_threads_posts_are_not_read_again(post):
    request = {"question": "What do bicycles cost?", "source": ["a", "b"], "posts": {"a": post, "b": TRAIN}}
    state = agent.invoke(request | {"article": BUS}, context=replace(open_run(), read=pytest.fail))
    assert "9 euros" in state["final_doc"]


def test_a_follow_up_keeps_the_posts(post, tmp_path):
    files = [tmp_path / "ferry.md", tmp_path / "train.md"]
    for file, each in zip(files, (post, TRAIN), strict=True):
        file.write_text(each.markdown)
    chat, thread = workflows.agent.builder.compile(InMemorySaver()), {"configurable": {"thread_id": "1"}}
    chat.invoke({"question": "Where must dogs stay?", "source": [*map(str, files)]}, thread)
    files[1].unlink()
    assert (
        "9 euros on the train. (*The night train*"
        in chat.invoke({"question": "Cost of bicycles?"}, thread)["final_doc"]
    )
    alone = chat.invoke({"question": "Where must dogs stay?", "source": str(files[0])}, thread)
    assert alone["answer"]["claims"][0]["evidence"] == ["b2"]


@pytest.mark.parametrize("settings", [{"protocol": "text"}, {"protocol": "native"}, {"method": "cot"}])
def test_only_a_wish_sets_the_length_of_an_answer(post, settings):
    model = Scripted(reply="Finish[NOT FOUND]", tools=True)
    for facts in ({"wishes": Wishes(words=30)}, {}):
        run = open_run(model=model, words=30, cache=False, **settings)
        agent.invoke({"question": "Why?", "article": post, **facts}, context=run)
    assert ["about 30 words" in prompt for prompt in model.prompts] == [True, False]


@pytest.mark.parametrize(("context", "is_whole"), [(8192, True), (1024, False)])
def test_the_latest_summary_reaches_the_model_whole_if_there_is_room(post, context, is_whole):
    old, new = (
        Exchange(question="Summarize.", answer=f"{'Some words. ' * 150}{end}") for end in ("OLD", "NEW")
    )
    model = Scripted(reply="Finish[NOT FOUND]")
    history = [old, new, Exchange(question="Why?", answer="Ice.")]
    request = {"question": "Explain the second point.", "article": post, "history": history}
    agent.invoke(request, context=open_run(model=model, context_tokens=context))
    assert ("NEW" in model.prompts[0], "OLD" in model.prompts[0]) == (is_whole, False)
