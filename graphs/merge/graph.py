"""Several posts, one digest.

read ── summarize × n ── combine (Graph of Thoughts) ── check
"""

from collections import Counter
from itertools import islice

from langgraph.graph import START, StateGraph
from langgraph.types import Send

from reread.graphs.checking import Checker, criticized
from reread.graphs.merge.digesting import Digesting
from reread.graphs.merge.engine import EngineOutput, engine
from reread.graphs.merge.groupings import Grouping
from reread.graphs.merge.openings import openings
from reread.graphs.merge.overview import Excerpts
from reread.graphs.merge.parallels import parallels
from reread.graphs.merge.sentences import Sentences
from reread.graphs.merge.state import MergeInput, MergeOutput, MergeState, MergeUpdate, Post
from reread.graphs.merge.statements import pointers
from reread.graphs.merge.themes import settled, worded_out
from reread.graphs.runtime import Run, edge, facts_of, node, replacing, report_stage, typed
from reread.graphs.summarizer import summarizer
from reread.graphs.summarizer.assembly import NONE_PASSED
from reread.graphs.text import count_words
from reread.graphs.values import Article, Change, Digest, RereadError, SettingError, Summary
from reread.graphs.values.digest import every_sentence
from reread.graphs.values.outline import word_budget

_WORDS_A_PARALLEL = 110
_unsaved_engine = engine.builder.compile(checkpointer=False, name=engine.name)
"""Thoughts name sentences by position, and which ones code picks changes between releases. So a run with no
model, and no call to lose, starts its merge again when it is resumed."""


def read(state: MergeState, run: Run) -> MergeUpdate:
    """Read every post first: together they decide the digest's language and length."""
    sources = state.get("sources")
    if not sources or not isinstance(sources, list):
        raise SettingError('Nothing to digest: give the posts\' addresses as {"sources": [...]}.')
    # One post at two addresses is not two posts that agree.
    articles = [*{post.markdown: post for post in run.read_each(sources).values()}.values()]
    return {
        "articles": articles,
        "language": run.options.language or Counter(a.language for a in articles).most_common(1)[0][0],
        "words": run.options.words or _usual_words(articles) // (2 if run.options.style == "brief" else 1),
        "summaries": replacing([]),
        "failures": replacing([]),
    }


def send_posts(state: MergeState, run: Run) -> list[Send]:
    """Together the summaries are longer than the digest, so that merging has something to compare.

    A smaller `words` leaves them as they are, and so a shorter digest finds them in the cache.
    """
    articles = state["articles"]
    share, usual = state["words"] // len(articles), max(60, 3 * _usual_words(articles) // len(articles))
    stretch = 2 if run.model else 1  # code compares whole posts, and a model only these
    lengths = [max(share, min(usual, stretch * word_budget(article, None))) for article in articles]
    shared = {**facts_of(state), "language": state["language"]}
    posts = zip(articles, lengths, strict=True)
    return [Send("summarize", {**shared, "article": article, "words": length}) for article, length in posts]


def summarize(state: Post, run: Run) -> MergeUpdate:
    """One call a post unless the digest is deep, for a free key allows only twenty a day."""
    article = state["article"]
    options = {
        "words": state["words"],
        "language": state["language"] if run.model else run.options.language,
        "depth": "standard" if run.options.depth == "deep" else "quick",
        "style": "prose",  # a digest takes sentences out of their places
        "on_search": False,
        "review_plan": False,
    }
    alone = run.nested(options, read=lambda _: article, subject=f"“{article.title}”")
    try:
        output = summarizer.invoke({"url": article.url or article.file or "-"}, context=alone)
    except RereadError as error:
        return {"failures": [f"Left out “{article.title}”: {error}"]}
    return {"summaries": [Summary.model_validate(output["summary"])]}


def combine(state: MergeState, run: Run) -> MergeUpdate:
    summaries, account = state["summaries"], run.journal.account()
    if not summaries:
        raise RereadError(account.failure or f"No post could be summarized. {state['failures'][-1]}")
    focus = (run.options.focus or "").strip()
    quoted = [] if run.model else openings(summaries, focus, state["words"])
    said = [claim.text for claim in quoted]
    if run.model:
        sentences = Sentences(summaries, judge=run.judge)
    else:
        closest = parallels([summary.article for summary in summaries], focus, said)
        shown = [*islice(closest, state["words"] // _WORDS_A_PARALLEL)]
        without = {*said, *(text for summary in summaries for text in pointers(summary))}
        sentences = Sentences(summaries, shown, without=without)
    words = state["words"] - sum(map(count_words, said))
    digesting = Digesting(sentences, state["language"], words, focus, run.model)
    options = {
        "samples": run.options.samples if run.model else 1,
        "max_revision": run.options.max_revision if run.model and run.options.depth != "quick" else 0,
    }
    merging = engine if run.model else _unsaved_engine
    output = merging.invoke({"parts": digesting.parts()}, context=run.nested(options, job=digesting))
    merged = typed(EngineOutput, output)
    [best] = merged["winners"]
    overview, themes = worded_out(Grouping.model_validate_json(merged["thoughts"][best].state), sentences)

    def named(summary: Summary, notes: list[str]) -> list[str]:
        """What only this post's summary says. The ledger has the rest."""
        known = account.warnings + account.shortfalls
        return [f"“{summary.article.title}”: {note}" for note in notes if note not in known]

    digest = Digest(
        articles=sentences.articles,
        language=state["language"],
        focus=focus,
        style=run.options.style,
        overview=quoted or overview,
        themes=themes,
        thoughts=merged["thoughts"],
        best=best,
        warnings=[note for s in summaries for note in named(s, s.warnings)],
        shortfalls=[*state["failures"], *(note for s in summaries for note in named(s, _lacks(s)))],
    )
    if not digest.claims:
        raise RereadError("No whole sentence fits the digest's length; raise --words.")
    cited = {sentence.source for sentence in (*quoted, *every_sentence(digest))}
    if silent := len(summaries) - len(cited):
        run.warn(f"The digest had no room for {silent} of the posts; raise --words.")
    return {"merged": digest}


def check(state: MergeState, run: Run) -> MergeUpdate:
    """The critic comes last, so that it reads only the sentences that were kept, and all in one call."""
    digest = state["merged"]
    if run.model:  # without one, every sentence is a quotation
        report_stage("check", "Checking the digest")
        digest = _checked(digest, run)
    if not digest.claims:
        raise RereadError(f"The critic refused every sentence of the digest. {digest.changes[0].reason}")
    digest = run.finish(digest, by_products=state["summaries"])
    return {"digest": digest, "final_doc": digest.markdown}


def _checked(digest: Digest, run: Run) -> Digest:
    checkers = [Checker(article, digest.language, run.judge) for article in digest.articles]
    excerpts, count = Excerpts(digest, run), len(digest.overview)
    checked = [(excerpts.checker, claim) for claim in excerpts.claims()]
    checked += [(checkers[claim.source], claim) for claim in every_sentence(digest)]
    is_quick = run.options.depth == "quick"
    verdicts = [claim for _, claim in checked] if is_quick else criticized(checked, run, digest.language)
    digest = digest.but(overview=excerpts.passed(verdicts[:count]), themes=settled(digest, verdicts[count:]))
    kept = {claim.text for claim in (*digest.overview, *every_sentence(digest))}
    gone = {c.text: c.reason for c in verdicts if c.verdict != "supported" and c.text not in kept}
    return digest.but(changes=[Change(before=text, reason=why, by="check") for text, why in gone.items()])


def _lacks(summary: Summary) -> list[str]:
    """A digest leaves sections out anyway, so one that the writer fumbled is no loss if it wrote others."""
    is_written = not all(claim.quoted for claim in summary.claims)
    return [note for note in summary.shortfalls if not (is_written and note.endswith(NONE_PASSED))]


def _usual_words(articles: list[Article]) -> int:
    return min(1500, 150 + 75 * len(articles), sum(word_budget(article, None) for article in articles))


merge = (
    StateGraph(MergeState, Run, input_schema=MergeInput, output_schema=MergeOutput)
    .add_node(node(read))
    .add_node(node(summarize), input_schema=Post)
    .add_node(node(combine))
    .add_node(node(check))
    .add_edge(START, "read")
    .add_conditional_edges("read", edge(send_posts), ["summarize"])
    .add_edge("summarize", "combine")
    .add_edge("combine", "check")
    .set_finish_point("check")
    .compile(name="merge")
)
