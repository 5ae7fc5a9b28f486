import json
import re

import pytest
from langgraph.checkpoint.memory import InMemorySaver

import reread
from reread import workflows
from reread.graphs.merge import merge
from reread.graphs.text import count_words, estimate_tokens
from tests.doubles.critic import critic, is_critique, opinions
from tests.doubles.openai import OpenAI
from tests.doubles.provider import QUOTA
from tests.doubles.scripted import Scripted
from tests.doubles.writer import as_text, cite

SHARED = "Random jitter spreads the retries of many clients over time."
POSTS = {
    "Backoff": [
        SHARED,
        "The gateway gives up on a request after 5 failed attempts.",
        "Calls to a failing service stop at the circuit breaker, and a circuit breaker resets itself.",
        "Exponential backoff doubles the delay between attempts.",
    ],
    "Outages": [
        SHARED,
        "The gateway gives up on a request after 3 failed attempts.",
        "An open circuit breaker protects the database, but circuit breakers need tuning.",
        "Exponential backoff makes the delay between attempts twice as long.",
    ],
}


def post(title, sentences, language="en"):
    blocks = [
        reread.Block(id=f"b{n}", kind="paragraph", text=text, markdown=text)
        for n, text in enumerate(sentences, 1)
    ]
    return reread.Article(title=title, url=f"https://blog.example/{title}", blocks=blocks, language=language)


@pytest.fixture
def posts():
    return [post(title, sentences) for title, sentences in POSTS.items()]


def editor(arrange):
    """Summarizes by repeating the post; `arrange(ids)` answers a merge, `ids(word)` finds sentences."""

    def reply(prompt):
        if is_critique(prompt):
            return opinions(prompt)
        if "<sentences>" in prompt:
            listed = re.findall(r"^(s\d+) \(post [\d, ]+\): (.*)", prompt, re.MULTILINE)
            answer = arrange(lambda word="": [name for name, text in listed if word in text])
            nothing = {"same": [], "conflicts": [], "overview": [], "own": []}
            return nothing | answer if isinstance(answer, dict) else answer
        first, *rest = [cite(text, block) for block, text in re.findall(r"^\[(b\d+)\] (.*)", prompt, re.M)]
        return as_text({"tldr": [first], "s1": rest})

    return Scripted(reply=reply)


def said(sentences, text="", about=""):
    return {"sentences": sentences, "text": text, "about": about}


def digest(posts, model="offline", **settings):
    return reread.digest(posts, model=model, **{"words": 200, **settings})


def points(result, word):
    return [point for theme in result.themes for point in theme.points if word in point.claims[0].text]


def test_without_a_model_quotes_are_grouped_and_said_once(posts):
    result = digest(posts)
    [shared] = points(result, "jitter")
    assert [one.source for one in (shared.claims[0], *shared.claims[0].also)] == [0, 1]
    assert all(claim.text in posts[claim.source].by_id[claim.evidence[0]].text for claim in result.claims)
    assert result.usage.calls == 0


def test_sentences_that_differ_in_a_figure_stand_side_by_side(posts):
    result = digest(posts)
    [point] = points(result, "gateway")
    assert [(claim.source, claim.also) for claim in point.claims] == [(0, []), (1, [])]
    assert re.search(
        r"differ\n\n- \*Backoff\*: .* 5 failed .*\n  - \*Outages\*: .* 3 failed ", result.markdown
    )


def test_a_figure_elsewhere_in_the_other_post_does_not_hide_a_disagreement():
    five, three = POSTS["Backoff"][1], POSTS["Outages"][1]
    first = post("A", [f"{five} Operators get a page after 3 minutes."])
    second = post("B", [f"{three} Dashboards refresh every 5 seconds."])
    assert [claim.text for claim in points(digest([first, second]), "gateway")[0].claims] == [five, three]


def test_posts_from_one_template_do_not_make_one_endless_disagreement():
    note = "The weekly release of the gateway fixes {} bugs in the parser of its configuration files."
    result = digest([post(f"Week{n}", [note.format(n)]) for n in range(2, 10)])
    assert max(len(point.claims) for point in points(result, "weekly")) == 3


def test_a_negated_sentence_is_not_the_same_point():
    filler = [
        "Workers pull their jobs from a shared queue.",
        "Dashboards show the latency of every endpoint.",
    ]
    yes = post("Yes", ["Clients should retry a payment request after a timeout.", filler[0]])
    no = post("No", ["Clients should not retry a payment request after a timeout.", filler[1]])
    [point] = points(digest([yes, no]), "payment")
    assert [(claim.source, claim.also) for claim in point.claims] == [(0, []), (1, [])]


def test_each_source_of_a_shared_point_links_to_its_own_post(posts):
    markdown = digest(posts).markdown
    urls = re.search(r"over time\. \[↗\]\((\S+)\) \[↗\]\((\S+)\)\n", markdown).groups()
    for url, title in zip(urls, POSTS, strict=True):
        assert url.startswith(f"https://blog.example/{title}#:~:text=Random")
    assert "↗" not in digest(posts, citations=False).markdown


def test_the_model_folds_paraphrases_and_names_themes_in_few_calls(posts):
    def arrange(ids):
        return {"same": [said(ids("backoff"), about="Exponential backoff")]}

    result = digest(posts, editor(arrange))
    [point] = points(result, "backoff")
    assert [one.text for one in point.claims[0].also] == [POSTS["Outages"][3]]
    assert "- **Exponential backoff:** Exponential backoff doubles" in result.markdown
    assert len(points(result, "breaker")) == 2  # which the model forgot
    assert result.usage.calls <= len(posts) + 2


def test_the_model_can_set_advice_side_by_side(posts):
    def arrange(ids):
        return {
            "conflicts": [{"about": "Circuit breakers", "sides": [said([one]) for one in ids("breaker")]}]
        }

    result = digest(posts, editor(arrange))
    assert re.search(r"- \*\*Circuit breakers\*\*\n  - \*Backoff\*: .*\n  - \*Outages\*: ", result.markdown)
    assert [claim.source for claim in points(result, "breaker")[0].claims] == [0, 1]


def test_the_model_cannot_invent_agreement_or_facts_in_headings(posts):
    def arrange(ids):
        same = [ids("gateway"), [ids("doubles")[0], ids("database")[0]], ["s999", "s998"]]
        lie = "Netflix saved 93% at https://evil.example"
        return {"same": [said(group, lie, lie) for group in [*same, ids("jitter")]]}

    result = digest(posts, editor(arrange))
    assert [claim.text for claim in result.claims if claim.also] == [SHARED]
    assert not re.search("93|evil", result.markdown)


def test_refining_finds_what_the_first_merge_missed(posts):
    turns = iter([False, True])
    result = digest(posts, editor(lambda ids: {"same": [said(ids("backoff"))] if next(turns) else []}))
    merged, refined = result.thoughts[2:]
    assert (result.best, refined.parents) == (refined.id, [merged.id])
    assert refined.score > merged.score


def test_when_merging_fails_code_does_it(posts):
    result = digest(posts, editor(lambda _: "I cannot."))
    assert len(points(result, "jitter")) == 1
    assert "skipped" in result.warnings[0]


def test_fifty_posts_merge_in_a_tree_within_the_context_and_the_length():
    def sentence(kind, n):
        return f"Service {n} keeps {kind} for tenant{n}{kind} and partner{n}{kind} in zone{n}{kind}."

    many = [post(f"Post{n}", [sentence("logs", n), sentence("sessions", n)]) for n in range(50)]
    model = editor(lambda ids: {"overview": [said(ids("logs")[:2], "The services keep logs for tenants.")]})
    result = digest(many, model, context_tokens=2048, words=150, depth="quick", cache=False)
    assert len(result.articles) == 50
    assert 100 < sum(count_words(claim.text) for claim in (*result.overview, *result.claims)) <= 150
    assert len(result.overview) == 1
    assert sum(len(thought.parents) > 1 for thought in result.thoughts) > 2
    assert max(estimate_tokens(prompt) for prompt in model.prompts if "<sentences>" in prompt) < 2048
    assert "no room" in result.warnings[-1]


def test_posts_in_two_languages(posts):
    sentences = [
        "캐시는 같은 요청의 응답을 저장해 서버의 부하를 줄인다.",
        "만료 시간이 지나면 캐시는 원본에서 값을 다시 읽는다.",
    ]
    mixed = [post("캐시", sentences, "ko"), *posts]
    assert {claim.source for claim in digest(mixed).claims} == {0, 1, 2}
    model = editor(lambda _: {})
    assert digest(mixed, model).language == "en"
    assert all("English" in prompt for prompt in model.prompts)


def test_a_bad_post_is_named_and_the_rest_are_merged(posts):
    result = digest([posts[0], "missing.md", post("Stub", ["Too short."]), posts[1], posts[1]])
    assert [article.title for article in result.articles] == list(POSTS)
    assert ["Stub" in result.shortfalls[0], "missing.md" in result.shortfalls[1]] == [True, True]
    assert "missing.md" in result.markdown


@pytest.mark.parametrize(
    ("sources", "message"),
    [([], "at least one source"), (["missing.md", "gone.md"], "No post could be read")],
)
def test_no_post_at_all_is_an_error(sources, message):
    with pytest.raises(reread.RereadError, match=message):
        digest(sources)


def test_a_model_that_never_answers_is_an_error(posts):
    with pytest.raises(reread.RereadError):
        digest(posts, Scripted(reply="No."))


def test_a_thread_used_twice_starts_afresh(tmp_path):
    for title, sentences in POSTS.items():
        (tmp_path / f"{title}.md").write_text("\n\n".join([f"# {title}", *sentences]))
    graph, config = workflows.merge.builder.compile(InMemorySaver()), {"configurable": {"thread_id": "1"}}
    graph.invoke({"sources": ["Backoff.md", "missing.md"]}, config)
    second = graph.invoke({"sources": ["Outages.md"]}, config)
    assert not re.search("Backoff|missing", json.dumps(second))


def test_the_summarizer_and_the_engine_show_under_xray():
    assert {"summarize:plan", "combine:keep_best"} <= merge.get_graph(xray=True).nodes.keys()


def reworded(posts):
    """A writer whose sentences are no copies, so that there is something to judge."""
    plain = editor(lambda ids: {})
    return Scripted(reply=lambda prompt: plain.reply(prompt.replace("gives up on", "abandons")))


def test_one_call_judges_each_sentence_by_its_own_post(posts):
    strict = critic(lambda sentence, passages: "after 3 failed" not in passages, reason="Not so.")
    result = digest(posts, reworded(posts), critic=strict)
    assert len(strict.prompts) == 1
    assert [(one.before, one.reason) for one in result.changes] == [
        ("The gateway abandons a request after 3 failed attempts.", "Not so.")
    ]
    assert [claim.checked_by for claim in result.claims if "abandons" in claim.text] == [["rules", "model"]]
    assert "3 failed" not in result.markdown
    assert "removed: 1" in result.markdown


def test_a_quick_digest_has_no_critic(posts):
    idle = critic()
    assert "abandons" in digest(posts, reworded(posts), critic=idle, depth="quick").markdown
    assert idle.prompts == []


def test_the_critic_sees_what_the_writer_did_not_cite_and_its_passages_become_the_links(posts):
    reader = critic(lambda sentence, passages: "Exponential backoff" in passages, cites=["b2", "b3"])
    result = digest(posts, reworded(posts), critic=reader)
    judged = [(claim.source, claim.evidence) for claim in result.claims if "abandons" in claim.text]
    assert (result.changes, judged) == ([], [(0, ["b2", "b3"]), (1, ["b2", "b3"])])


def test_a_refused_sentence_gives_way_to_one_that_agreed_with_it(posts):
    plain = editor(lambda ids: {"same": [said(ids("backoff"))]})
    writer = Scripted(reply=lambda prompt: plain.reply(prompt.replace("the delay", "the pause")))
    result = digest(posts, writer, critic=critic(lambda sentence, _: "doubles" not in sentence))
    [[kept]] = [point.claims for point in points(result, "backoff")]
    assert (kept.source, kept.also, kept.checked_by) == (1, [], ["rules", "model"])


@pytest.mark.parametrize("obstacle", ["quota", "budget"])
def test_a_digest_outlives_a_critic_that_cannot_be_called(posts, obstacle):
    writer = reworded(posts)
    with OpenAI(reply=lambda prompt: QUOTA if is_critique(prompt) else writer.reply(prompt)) as server:
        result = reread.digest(posts, max_calls=4 if obstacle == "budget" else None, **server.settings)
    assert ("abandons" in result.markdown, result.shortfalls) == (True, [])
    assert "did not judge 2" in result.warnings[-1]
