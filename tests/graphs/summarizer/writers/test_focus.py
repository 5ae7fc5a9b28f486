import pytest

import reread
from reread.graphs.summarizer.division import TLDR, Brief, Part
from reread.graphs.summarizer.draft import length
from reread.graphs.summarizer.writers.offline import OfflineWriter
from reread.graphs.values.outline import Outline, own_sections
from tests.posts import ENGLISH, KOREAN, article, prose

TABLE = "Broker | Licence\nAlder | MIT"
POST = article(
    "A queue holds work until a worker is free to take it.",
    prose(8),
    "## Benchmarks",
    "Alder moved 9,000 messages a second on one core.",
    "### Under load",
    "Birch slowed to a crawl once its disk filled up.",
    "## Operations",
    f"{prose(3, 1)} Jitter spreads out the reconnections. No broker sees a stampede any more. {prose(3, 2)}",
    "## Choosing",
    "Lawyers had the last word on which broker we took.",
    {"kind": "table", "text": TABLE, "markdown": TABLE},
    title="Queues",
)


def write(post, focus, words=120, sections=None):
    """The draft of a part with the TL;DR and the first `sections`."""
    writer = OfflineWriter(post, focus)
    outline = Outline(
        sections=own_sections(writer.article.body), words=words, language=writer.article.language
    )
    briefs = [
        Brief(number=number, heading=plan.heading, point="", blocks=[b.id for b in blocks], words=share)
        for number, (plan, blocks, share) in enumerate(
            zip(outline.sections, outline.passages(post), outline.shares(post), strict=True), 1
        )
    ]
    tldr = Brief(number=TLDR, heading="", point="", blocks=briefs[0].blocks, words=outline.tldr_words)
    return writer.write(Part(outline=outline, briefs=[tldr, *briefs[:sections]], materials=[]))


def cited(draft):
    return {claim.evidence[0] for claim in draft.claims}


@pytest.mark.parametrize("focus", ["the benchmarks", "Benchmark", "the part about benchmarks"])
def test_takes_the_section_under_a_heading_and_does_not_pad(focus):
    draft = write(POST, focus)
    assert cited(draft) == {"b4", "b6"}
    assert draft.sections[0].claims
    assert not OfflineWriter(POST, focus).misses_focus


def test_takes_a_sentence_with_its_neighbours():
    draft = write(POST, "jitter")
    assert draft.sections[0].claims[0].text.startswith("Jitter")
    assert (len(draft.claims), draft.claims[-1].text) == (3, "No broker sees a stampede any more.")


def test_takes_each_of_several_topics_that_the_post_has():
    assert cited(write(POST, "jitter, pricing and benchmarks")) == {"b4", "b6", "b8"}


def test_a_measurement_is_about_the_benchmarks_without_saying_so():
    draft = write(reread.summarize(ENGLISH).article, "the benchmarks")
    assert any("12 seconds" in claim.text for claim in draft.claims)


def test_takes_the_prose_beside_a_table():
    assert cited(write(POST, "licences")) == {"b10"}


def test_the_tldr_is_on_a_focus_that_lies_in_another_part():
    assert cited(write(POST, "jitter", sections=1)) == {"b8"}


@pytest.mark.parametrize("focus", ["잠금", "잠금에 관한 부분"])
def test_korean(focus):
    draft = write(reread.summarize(KOREAN).article, focus, words=60)
    assert "잠금" in draft.sections[0].claims[0].text
    assert {s.heading for s in draft.sections[1:] if s.claims} <= {"잠금으로 한 번만 계산하기", "정리"}
    assert 30 <= length(draft.claims) <= 60


@pytest.mark.parametrize("focus", ["pricing", "broker pricing tiers", "지터", "the", "?!"])
def test_a_focus_that_the_post_lacks_gives_the_general_summary(focus):
    assert OfflineWriter(POST, focus).misses_focus is True
    assert write(POST, focus).sections == write(POST, None).sections


@pytest.mark.parametrize("focus", [None, "", "  "])
def test_no_focus_is_not_a_miss(focus):
    assert OfflineWriter(POST, focus).misses_focus is False
