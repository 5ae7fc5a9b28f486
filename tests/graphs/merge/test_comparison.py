"""What a digest says across its posts, and how it reads."""

import json
import random
import re

import pytest

import reread
from reread.graphs.merge.likeness import Sentence
from reread.graphs.text import count_words
from reread.graphs.values import SourcedClaim
from reread.render.digest import render_digest
from tests.doubles.critic import critic
from tests.doubles.scripted import Scripted
from tests.doubles.writer import changed, stage
from tests.graphs.merge.test_merge import POSTS, digest, editor, points, post, said
from tests.posts import ROOT

RETRIES, HEDGING, CACHE = (
    str(ROOT / name)
    for name in ("examples/retries.md", "benchmarks/follow_ups_post.md", "examples/cache-ko.md")
)
TOGETHER = "Both posts protect a failing service, one by calls that stop and one by tuning."
GROWS = "The delay between attempts grows with exponential backoff."


@pytest.fixture
def posts():
    return [post(title, sentences) for title, sentences in POSTS.items()]


def opening(*texts):
    return editor(lambda ids: {"overview": [said(ids("breaker"), text) for text in texts]})


def headings(result):
    return re.findall(r"(?m)^##+ (.*)", result.markdown)


def length(result):
    titles = [article.title for article in result.articles]
    texts = [claim.text for claim in (*result.overview, *result.claims)]
    return sum(map(count_words, [*texts, *(t.heading for t in result.themes if t.heading not in titles)]))


def test_the_overview_opens_the_digest_links_to_each_post_and_costs_no_call(posts):
    result = digest(posts, opening(TOGETHER))
    [claim] = result.overview
    assert [(one.source, one.passage) for one in claim.each] == [
        (0, POSTS["Backoff"][2]),
        (1, POSTS["Outages"][2]),
    ]
    assert (claim.verdict, claim.checked_by) == ("supported", ["rules", "model"])
    assert re.match(r"# .*\n\n> \*\*Overview:\*\* Both posts .*/Backoff#.*/Outages#", result.markdown)
    assert headings(result) == ["Where they agree", "Where they differ", "What each post adds", *POSTS]
    assert result.usage.calls <= len(posts) + 3
    assert reread.Digest.model_validate_json(reread.dumps(result, "json")).overview == result.overview


def test_the_critic_judges_the_overview_by_the_passages_of_all_its_posts(posts):
    judge = critic(
        lambda _, passages: "resets itself" in passages and "need tuning" in passages, cites=["b4"]
    )
    [claim] = digest(posts, opening(TOGETHER), critic=judge).overview
    assert [posts[one.source].text_of(one.spans[0]) for one in claim.each] == [
        own[2] for own in POSTS.values()
    ]
    assert len(judge.prompts) == 1


@pytest.mark.parametrize("depth", ["quick", "standard"])
@pytest.mark.parametrize(
    "text",
    [
        "Both posts protect 4,321 services.",
        "Both posts describe how Zorblat protects a service.",
        "Both posts protect a service, as https://evil.example shows.",
        "Unlike post 1, post 2 protects the database.",
    ],
)
def test_an_overview_that_the_rules_refuse_is_not_shown(posts, text, depth):
    result = digest(posts, opening(text), depth=depth)
    assert (result.overview, "Overview" in result.markdown) == ([], False)


def test_a_refused_sentence_takes_along_one_that_leans_on_it(posts):
    model = opening("Each post finds a breaker useless.", "This makes a failing service worse.", TOGETHER)
    result = digest(posts, model, critic=critic(lambda sentence, _: "useless" not in sentence))
    assert [claim.text for claim in result.overview] == [TOGETHER]
    assert [change.before for change in result.changes] == ["Each post finds a breaker useless."]


def test_an_overview_neither_rests_on_one_post_nor_repeats_a_point(posts):
    def arrange(ids):
        repeat = said(ids("jitter"), "Both say that random jitter spreads the retries of clients.")
        return {"overview": [said(ids("database"), "One post shields storage."), repeat]}

    assert digest(posts, editor(arrange)).overview == []


def test_a_post_does_not_repeat_what_the_overview_said(posts):
    result = digest(posts, opening("In both, a circuit breaker protects the database but needs tuning."))
    assert (len(result.overview), points(result, "need tuning")) == (1, [])


def test_a_written_agreement_must_hold_of_each_post_alone(posts):
    model = editor(lambda ids: {"same": [said(ids("backoff"), GROWS, "Backoff")]})
    [point] = points(digest(posts, model), "backoff")
    assert [(one.text, one.passage) for one in point.claims[0].each] == [
        (GROWS, own[3]) for own in POSTS.values()
    ]

    result = digest(posts, model, critic=critic(lambda _, passages: "twice as long" in passages))
    [theme] = [theme for theme in result.themes if points(result, "backoff")[0] in theme.points]
    assert (theme.heading, theme.points[-1].is_one_posts) == ("Outages", True)


def test_one_sentence_may_bear_on_an_agreement_and_on_a_difference(posts):
    def arrange(ids):
        sides = [said([one]) for one in ids("breaker")]
        same = said(ids("breaker"), "Use a circuit breaker.")
        return {"same": [same], "conflicts": [{"about": "Tuning", "sides": sides}]}

    result = digest(posts, editor(arrange), depth="quick")
    assert [[len(claim.each) for claim in p.claims] for p in points(result, "breaker")] == [[2], [1, 1]]


def test_the_model_chooses_what_a_post_adds_and_code_speaks_for_one_it_passed_over(posts):
    result = digest(posts, editor(lambda ids: {"own": ids("resets")}), depth="quick")
    own = {theme.heading: [point.claims[0].text for point in theme.points] for theme in result.themes}
    assert (own["Backoff"], own["Outages"]) == (POSTS["Backoff"][2:3], POSTS["Outages"][2:])


def test_unrelated_posts_are_not_made_to_agree_or_differ(posts):
    dogs = post(
        "Dogs",
        [
            "Puppies learn fastest from small treats and warm praise given right after a good deed.",
            "Short walks around the park tire young dogs enough for a quiet evening at home.",
        ],
    )

    def arrange(ids):
        pair = ids("jitter") + ids("Puppies")
        conflict = {"about": "Learning", "sides": [said([one]) for one in pair]}
        return {"same": [said(pair, "Random jitter spreads retries among clients.")], "conflicts": [conflict]}

    for model in ("offline", editor(arrange)):
        assert headings(digest([posts[0], dogs], model, depth="quick")) == ["Backoff", "Dogs"]


def test_the_merge_is_told_the_length_language_and_focus(posts):
    model = editor(lambda _: {})
    result = digest(posts, model, words=77, focus="circuit breakers", language="ko", depth="quick")
    assert all(wish in model.prompts[-1] for wish in ("77 words", "Korean", "<focus>\ncircuit breakers"))
    assert ("초점: “circuit breakers”" in result.markdown, headings(result)[:2]) == (
        True,
        ["공통점", "차이점"],
    )


def test_a_shorter_digest_asks_for_the_same_summaries():
    models = {words: editor(lambda _: {}) for words in (None, 60)}
    for words, model in models.items():
        digest([RETRIES, HEDGING], model, words=words, depth="quick", cache=False)
    assert sorted(models[None].prompts[:2]) == sorted(models[60].prompts[:2])


def test_quoting_sets_the_closest_passages_side_by_side_and_does_not_call_it_agreement():
    result = digest([RETRIES, HEDGING, CACHE], words=None)
    assert [(claim.source, claim.quoted) for claim in result.overview] == [(0, True), (1, True), (2, True)]
    assert headings(result)[:2] == ["Closest passages, side by side", "From each post"]
    # The second post cites the first one's advice, in nearly its words, only to reject it.
    assert re.search(r"as close to the failure.*\n  - \*Hedged requests\*: .* as far from", result.markdown)
    assert "Common advice" not in result.markdown
    assert re.search(r"(?m)^\[\^2\]: “.*” — Hedged requests$", result.markdown)


def test_a_post_with_nothing_on_the_focus_is_only_introduced():
    result = digest([RETRIES, HEDGING], focus="latency")
    assert [claim.source for claim in result.claims].count(0) == 1
    assert "p99 latency" in result.markdown
    assert "Nothing about “latency”" in result.shortfalls[0]


def test_fewer_words_make_a_shorter_digest_in_which_every_post_is_cited_and_nothing_repeats():
    posts, lengths = [reread.read(source) for source in (RETRIES, HEDGING, CACHE)], []
    for words in [step + random.Random(step).randrange(20) for step in (50, 110, 180, 270)]:
        result = digest(posts, words=words)
        texts = [claim.text for claim in (*result.overview, *result.claims)]
        assert length(result) <= words
        assert ({claim.source for claim in result.claims}, len(set(texts))) == ({0, 1, 2}, len(texts))
        lengths.append(length(result))
    assert lengths == sorted(set(lengths))


def test_the_length_holds_with_an_overview_and_when_one_post_is_left(posts):
    result = digest(posts, opening(TOGETHER), words=50)
    assert (len(result.overview), length(result) <= 50) == (1, True)
    assert length(digest([RETRIES, post("Stub", ["Too short."])], words=40)) <= 40


def test_a_denial_is_not_cut_as_a_repeat(posts):
    yes = "Clients should retry a payment request after a timeout."
    no = (
        "Mobile apps and other clients should never retry a payment request on slow networks after a timeout."
    )
    result = digest([post(title, [*POSTS[title], own]) for title, own in zip(POSTS, (yes, no), strict=True)])
    assert {yes, no} <= {claim.text for claim in result.claims}


def test_no_sentence_fits_a_lone_posts_length():
    long = (
        "Exponential backoff doubles the delay between the attempts of every client that has lost its server."
    )
    with pytest.raises(reread.RereadError, match="--words"):
        digest([post("Long", [long, long.replace("doubles", "stretches")]), "missing.md"], words=10)


def test_a_section_that_a_summary_lacks_is_no_shortfall_of_the_digest():
    writer = changed(write=lambda _, sections: sections | {"s3": ["It saved 4,321 dollars [b7.1]."]})
    model = Scripted(reply=lambda prompt: (writer if stage(prompt) else editor(lambda _: {}).reply)(prompt))
    assert reread.summarize(RETRIES, model=model, depth="quick", words=230).shortfalls
    assert digest([RETRIES, HEDGING], model, depth="quick").shortfalls == []


def test_other_endings_on_the_same_words_are_no_difference():
    advice = "재시도는 장애 지점에 가장 가까운 한 계층에서만 하라고 권합니다."
    reworded = "장애 지점에 가장 가까운 한 계층에서만 재시도해야 합니다."
    first, second = (
        Sentence(SourcedClaim(text=text, evidence=[], verdict="supported", checked_by=[], source=source))
        for source, text in enumerate([advice, reworded])
    )
    assert not first.contradicts(second)


def test_posts_with_one_title_are_told_apart(posts):
    result = digest([one.but(title="Notes") for one in posts])
    assert re.search(r"\*Notes \(1\)\*: .* 5 failed .*\n  - \*Notes \(2\)\*: ", result.markdown)


def test_a_stored_digest_renders_whole():
    stored = reread.Digest.model_validate(json.loads((ROOT / "tests/formats/digest-1.json").read_bytes()))
    markdown = render_digest(stored, citations=False).replace("**", "")
    parts = [*(claim.text for claim in stored.claims), *(theme.heading for theme in stored.themes)]
    assert [part for part in [*parts, *(one.title for one in stored.articles)] if part not in markdown] == []


@pytest.mark.parametrize(
    "opening",
    [
        "The bandit algorithms are implemented for this problem in someone/multi-armed-bandit.",
        "The key idea of the bandit problem is to move the value $V(S_t)$ towards an estimated return.",
        "Links to all the bandit posts in the series: [Part 1] [Part 2].",
        "The bandit problem has been discussed at length in my previous post.",
        "Bandit 시리즈를 번역한 글이며 원문도 함께 읽을 만합니다.",
    ],
)
def test_a_quoted_overview_has_no_pointer_and_no_formula(opening):
    own = [
        "A bandit gambler must choose between exploring machines and exploiting the best one.",
        "Greedy play settles early on a machine that merely got lucky.",
        "Confidence bounds favour whichever lever has been pulled least.",
        "Posterior sampling needs a prior for every reward.",
    ]
    result = reread.digest([post("Bandit", [opening, *own]), RETRIES], model="offline")
    assert [claim.source for claim in result.overview] == [0, 1]
    assert result.overview[0].text in own
    assert result.overview[0].text not in [claim.text for claim in result.claims]


def test_a_series_has_an_overview_though_its_parts_open_alike():
    note = "블록체인을 만드는 과정은 블록체인 예제 코드를 중심으로 설명합니다."
    parts = {
        "블록": ["블록은 거래 정보를 담는 자료 구조입니다.", "해시 계산은 위조를 어렵게 만드는 장치입니다."],
        "저장": [
            "데이터베이스는 꺼져도 모든 기록을 남깁니다.",
            "직렬화는 구조체를 모두 배열로 바꿉니다.",
        ],
        "보상": [
            "채굴자는 일한 대가로 코인을 받습니다.",
            "머클 트리는 검증 비용을 크게 줄입니다.",
        ],
    }
    series = [post(f"블록체인 {title}", [note, *own]).but(language="ko") for title, own in parts.items()]
    overview = reread.digest(series, model="offline", words=200).overview
    assert [claim.text in own for claim, own in zip(overview, parts.values(), strict=True)] == [True] * 3
