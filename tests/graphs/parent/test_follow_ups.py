import re

import pytest
from langgraph.checkpoint.memory import InMemorySaver

import reread
from reread.graphs.parent.phrases import read_phrases
from reread.graphs.text import count_words
from reread.workflows import parent
from tests.doubles.scripted import Scripted
from tests.doubles.server import Site
from tests.doubles.writer import Careless, Faithful
from tests.posts import ENGLISH, KOREAN, long_article, page

THREAD = {"configurable": {"thread_id": "1"}}


@pytest.fixture
def site():
    posts = {"/a": reread.read(ENGLISH), "/b": reread.read(KOREAN), "/c": long_article(3)}
    with Site({path: page(post) for path, post in posts.items()}) as site:
        yield site


@pytest.fixture
def say(site):
    """One checkpointed thread, as in Studio. `{a}`, `{b}` and `{c}` are the site's posts."""
    graph = parent.builder.compile(checkpointer=InMemorySaver())

    def say(*messages, **context):
        for message in messages:
            text = message.format(**{name: f"{site.url}/{name}" for name in "abcx"})
            output = graph.invoke({"messages": [("user", text)]}, THREAD, context=context)
        return output

    return say


def words(output):
    result = reread.Summary(**output["summary"]) if output["summary"] else reread.Digest(**output["digest"])
    return sum(count_words(claim.text) for claim in result.claims)


def posts(output):
    return "".join(source[-1] for source in output["request"]["sources"])


def routing(reply):
    """A writer that reads every unclear message in one way."""

    def answer(prompt):
        if "<message>" in prompt:
            return {"reason": "So.", **reply}
        is_merge = "conflicts" in prompt
        return {"same": [], "conflicts": [], "overview": [], "own": []} if is_merge else Faithful()(prompt)

    return Scripted(reply=answer)


def test_lengths_change_with_no_key_and_no_second_fetch(say, site):
    first, shorter, sixty, longer = (words(say(text)) for text in ("{a}", "더 짧게", "in 60 words", "longer"))
    assert shorter <= 0.6 * first + 1
    assert 30 < sixty <= 60 < longer
    assert len(site.requests) == 1


def test_a_change_of_length_is_counted_from_the_last(say):
    first = words(say("{a}"))
    assert say("20 words shorter")["request"]["words"] == first - 20


def test_a_digest_changes_its_style_too(say):
    notes, prose, brief = (say(text) for text in ("{a} {c}", "as prose", "tl;dr"))
    assert ["- " in output["final_doc"] for output in (notes, prose)] == [True, False]
    assert all(claim.text[:20] in prose["final_doc"] for claim in reread.Digest(**notes["digest"]).claims)
    assert words(brief) < 0.6 * words(notes)


def test_a_post_that_the_model_adds_joins_the_others(say):
    say("{a}")
    assert (
        posts(say("fold {c} in", model=routing({"action": "write", "posts": [1, 2]}), depth="quick")) == "ac"
    )


def test_with_no_model_other_words_are_a_focus_or_are_named(say):
    assert say("{a}", "summarize backoff")["summary"]["focus"] == "backoff"
    assert "passed over: boss hates" in say("shorter, my boss hates it")["summary"]["warnings"][0]


def test_wishes_add_up_and_a_new_post_starts_without_them(say):
    output = say("{a}", "in 60 words", "focusing on jitter", "as prose")
    assert [output["request"][key] for key in ("words", "focus", "style")] == [60, "jitter", "prose"]
    assert (output["summary"]["focus"], words(output) <= 60) == ("jitter", True)
    assert say("the whole post", focus="budget")["summary"]["focus"] == ""
    assert say("same for {c}")["request"]["style"] == "prose"
    assert say("{b}")["request"]["style"] is None


def test_a_plain_request_takes_no_routing_call_and_its_result_is_checked(say):
    model = Scripted(reply=Careless())
    output = say("{a}", "shorter", "in 60 words", model=model)
    assert not any("<message>" in prompt for prompt in model.prompts)
    assert any(Careless.SLIP in change["before"] for change in output["summary"]["changes"])
    assert Careless.SLIP not in output["final_doc"]


@pytest.mark.parametrize(
    ("messages", "language"),
    [(["{a}", "translate it"], "ko"), (["{b}", "translate it"], "en"), (["{a}", "번역해줘"], "ko")],
)
def test_a_translation_with_no_language_named_goes_to_the_other_one(say, messages, language):
    assert say(*messages, model=routing({}), depth="quick")["summary"]["language"] == language


def test_a_wish_that_failed_is_not_kept(say):
    say("{a}")
    with pytest.raises(reread.RereadError, match="cannot translate"):
        say("한국어로")
    assert say("shorter")["summary"]["language"] == "en"


@pytest.mark.parametrize(
    ("messages", "mode", "sources"),
    [
        (["{a}", "compare it with {b}"], "digest", "ab"),
        (["{a}", "{b} 이 글도 추가해줘", "add {c}"], "digest", "abc"),
        (["{a}", "{b}", "compare them"], "digest", "ab"),
        (["{a}", "{b}", "{c}", "compare it with the first post"], "digest", "ca"),
        (["{a}", "compare {b} and {c}"], "digest", "bc"),
        (["{a}", "{b}", "summarize the other one"], "summarize", "a"),
        (["{a} {b} {c}", "without the second post"], "digest", "ac"),
        (["{a}", "{b}", "compare {a}?utm_source=x with {b}#top"], "digest", "ab"),
        (["{a} {b}", "What does the last post say about jitter?"], "ask", "b"),
        (["{a} {b}", "Do they agree on jitter?"], "ask", "ab"),
        (["{a} {b}", "Do I need both?"], "ask", "ab"),
        (["{a}", "Node.js"], "ask", "a"),
        (["{a} {b}", "shorter"], "digest", "ab"),
        (["{a} {b}", "두 번째 글만 요약해줘"], "summarize", "b"),
        (["{a}", "{b}", "summarize {a} in 50 words"], "summarize", "a"),
        (["{a} {b}", "What is jitter?"], "ask", "ab"),
        (["{a} {b}", "What does the first post say about jitter?"], "ask", "a"),
        (["{a}", "How does its jitter differ from {b}?"], "ask", "ab"),
        (["{a}", "What is the difference?"], "ask", "a"),
        (["{a}", "What does {c} feed?", "summarize it"], "summarize", "c"),
        (["{a}", "Design trade-offs it mentions"], "ask", "a"),
        (["{a}", "And requirements.txt?"], "ask", "a"),
        (["{a}", "이 부분 쉽게 풀어줘"], "ask", "a"),
        (["{a}", "shorter backoff"], "ask", "a"),
        (["{a}", "shorter, my boss hates scrolling"], "summarize", "a"),
    ],
)
def test_a_follow_up_finds_its_posts_and_none_is_fetched_twice(say, site, messages, mode, sources):
    output = say(*messages)
    assert (output["request"]["mode"], posts(output)) == (mode, sources)
    paths = [request.path for request in site.requests]
    assert len(paths) == len(set(paths))


def test_after_a_digest_a_question_is_answered_from_either_post(say):
    assert "24 hours" in say("{a} {b}", "How long is an idempotency key remembered?")["answer"]["text"]
    assert "잠금" in say("잠금은 어떻게 잡나요?")["answer"]["text"]


def test_after_an_answer_a_length_is_for_the_answer_unless_the_summary_is_named(say):
    long = say("{a}", "What is a retry budget?")["answer"]
    short = say("shorter")["answer"]
    assert short["question"] == long["question"]
    assert 0 < len(short["text"]) < len(long["text"])
    assert say("make the summary shorter")["request"]["mode"] == "summarize"


def test_the_agent_is_shown_the_summary_and_the_earlier_answers(say):
    summary = reread.Summary(**say("{a}")["summary"])
    model = Scripted(reply="Answer: It is a cap.")
    say("What is a budget?", "And the second point?", model=model, method="standard", critic="offline")
    assert all(text in model.prompts[-1] for text in (summary.claims[1].text, "What is a budget?"))
    shown, sent = (re.findall(r"(?m)^- (.{20})", text) for text in (summary.markdown, model.prompts[-1]))
    assert sent == shown != []


@pytest.mark.parametrize(
    ("reply", "mode", "sources", "wishes"),
    [
        (
            {"action": "write", "count": 40, "focus": "jitter"},
            "summarize",
            "c",
            {"words": 40, "focus": "jitter"},
        ),
        ({"action": "write", "posts": [1, 9], "language": "Klingon"}, "summarize", "a", {"language": None}),
        ({"action": "write", "posts": [1, 2]}, "digest", "ac", {}),
        ({"action": "compare"}, "digest", "ac", {}),
    ],
)
def test_one_call_reads_what_the_rules_cannot(say, reply, mode, sources, wishes):
    say("{a}", "{c}")
    model = routing(reply)
    output = say("something for my boss", model=model, depth="quick", critic="offline")
    assert sum("<message>" in prompt for prompt in model.prompts) == 1
    assert (output["request"]["mode"], posts(output)) == (mode, sources)
    assert wishes.items() <= output["request"].items()


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("compare them", "only one post"),
        ("don't make it shorter", "only plain requests"),
        ("너무 짧게 하지 마", "only plain requests"),
        ("summarize the other one", "not clear which"),
        ("drop the first post", "one of several"),
        ("compare it with {a}#top", "only one post"),
        ("compare it with {x}", "404"),
        ("summarize the third post", "no post 3"),
        ("in 5 words", "10 or more"),
    ],
)
def test_what_cannot_be_done_is_an_error_and_the_thread_goes_on(say, message, cause):
    say("{a}")
    with pytest.raises(reread.RereadError, match=cause):
        say(message)
    assert posts(say("shorter")) == "a"


def test_a_follow_up_with_nothing_before_it_asks_for_a_post(say):
    with pytest.raises(reread.SettingError, match="Give a post"):
        say("shorter")


def test_thanks_cost_nothing(say):
    say("{a}")
    model = Scripted(reply=[])
    assert "“shorter”" in say("ok, thanks!", model=model)["messages"][-1].text
    assert model.prompts == []


def test_a_rewrite_that_changes_nothing_says_so(say):
    assert "came out the same" in say("{a}", "in 2000 words", "longer")["summary"]["warnings"][-1]


def test_an_edited_file_and_an_address_sent_alone_are_read_again(say, site, tmp_path):
    for seed in (3, 4):
        (tmp_path / "post.md").write_text(long_article(seed).markdown, encoding="utf-8")
        assert len(say("summarize post.md")["summary"]["article"]["blocks"]) == 6 * seed
    say("{a}", "{a}")
    assert len(site.requests) == 2


def test_a_request_cannot_plant_a_post_in_a_thread():
    planted = {"missing.md": reread.read(ENGLISH).model_dump(mode="json")}
    with pytest.raises(reread.RereadError, match=r"missing\.md"):
        parent.invoke({"text": "summarize missing.md", "posts": planted})


@pytest.mark.parametrize(
    ("text", "posts"),
    [("다섯 글 비교해줘", [0]), ("다섯 번째 글 요약해줘", [5]), ("summarize the fifth post", [5])],
)
def test_five_posts_are_not_the_fifth(text, posts):
    assert read_phrases(text)[0].posts == posts
