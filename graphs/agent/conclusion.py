"""From what the agent said and saw to an `Answer`."""

import re
from collections.abc import Sequence
from typing import get_args

from reread.graphs.agent.passages import as_source, best_blocks, best_sentence
from reread.graphs.agent.state import AgentState
from reread.graphs.checking import Checker
from reread.graphs.checking.corpus import Corpus
from reread.graphs.runtime import Judge, Run
from reread.graphs.text import detect_language, similarity, split_sentences
from reread.graphs.values import AgentStep, Answer, Claim, Source, Verdict, distinct, found, worded

_PASSAGES = 3
_PASSAGE_SENTENCES = 5
_IDS = re.compile(r" ?\[b\d+(?:, ?b\d+)*\]")
_YES_OR_NO = re.compile(r"(?i)(?:yes|no|네|예|아니[요오])(?:[,!]\s*|\.(?!\s?\d)\s*|$)")
_BULLET = re.compile(r"(?m)^[ \t]*(?:[-*•]|\d{1,2}[.)])[ \t]+(?=\S)")


def checked_answer(state: AgentState, run: Run) -> Answer:
    """The model's answer, with a verdict on each sentence."""
    text, sources, article = _IDS.sub("", state["text"]).strip(), state["sources"], state.get("article")
    answer = _unanswered(state, run, state["gave_up"] or "The model's answer was empty.")
    if not text:
        return answer
    is_recalled = not sources or (state["recalled"] and run.options.method == "react-cot-sc")
    checkers = [] if is_recalled else [source_checker(sources, text, run.judge)]
    if article:  # a follow-up may rest on a passage that was read for an earlier question
        is_copied = any(text in block.text for block in article.blocks)
        language = article.language if is_copied else detect_language(text, article.language)
        checkers.append(Checker(article, language, run.judge))
    claims = distinct(_judged(_sentences(text), checkers, sources))
    if article:
        unread = {id_ for claim in claims for id_ in claim.evidence} - {source.id for source in sources}
        sources = [*sources, *(as_source(article, block) for block in article.blocks if block.id in unread)]
    unsupported = sum(claim.verdict == "unsupported" for claim in claims)
    shortfall = f"Sentences that the sources do not support: {unsupported} of {len(claims)}."
    return answer.but(
        text=text,
        basis="memory" if is_recalled else "sources",
        claims=claims,
        sources=sources,
        shortfalls=[shortfall] if unsupported else [],
    )


def quoted_answer(state: AgentState, run: Run) -> Answer:
    """What can be done with no model: the post's own sentences that match the question best."""
    article, question = state["article"], state["question"]
    assert article
    blocks = best_blocks(article, question, _PASSAGES)
    answer = _unanswered(state, run, "No passage has the question's words. Try the post's own words.")
    if not blocks:
        return answer
    checker = Checker(article, article.language)
    claims = [checker.quote(each, block.id) for block in blocks for each in _around(block.text, question)]
    return answer.but(
        text="\n".join(claim.text for claim in claims),
        basis="passages",
        claims=distinct(claims),
        sources=[as_source(article, block) for block in blocks],
        shortfalls=[],
    )


def source_checker(sources: Sequence[Source], text: str, judge: Judge | None) -> Checker:
    """A checker for the sentences of `text` that knows only `sources`."""
    # A name or a number that was copied from a source is in that source's language.
    language = detect_language(next((source.text for source in sources if text in source.text), text))
    languages = [detect_language(source.text, language) for source in sources]
    corpus = Corpus.of_texts(
        {source.id: source.text for source in sources},
        language if language in languages else languages[0],
        title=". ".join(dict.fromkeys(source.title for source in sources)),
    )
    return Checker(corpus, language, judge)


def _unanswered(state: AgentState, run: Run, reason: str) -> Answer:
    article = state.get("article")
    return Answer(
        question=state["question"],
        text="",
        language=run.options.language or detect_language(state["question"]),
        basis="none",
        sources=state["sources"],
        steps=state["steps"],
        votes=state["votes"],
        warnings=[*(article.warnings if article else []), *broken_tools(state["steps"])],
        shortfalls=[f"Not found. {reason}"],
    )


def broken_tools(steps: Sequence[AgentStep]) -> list[str]:
    """The last error of each tool that never worked."""
    worked = {step.tool for step in steps if not step.failed}
    errors = {step.tool: step.observation.partition("\n")[0] for step in steps if step.tool not in worked}
    return [error for tool, error in errors.items() if error.startswith(f"{tool} failed")]


def _around(text: str, question: str) -> Sequence[str]:
    """The sentence that matches best, with its neighbours: the answer is often the next one."""
    sentences = split_sentences(text) or (text,)
    best = sentences.index(best_sentence(text, question))
    return sentences[max(0, min(best - 1, len(sentences) - _PASSAGE_SENTENCES)) :][:_PASSAGE_SENTENCES]


def _sentences(text: str) -> list[str]:
    """A yes or no stays with the sentence that explains it."""
    first, *rest = split_sentences(_BULLET.sub("", text)) or [text]
    return [f"{first} {rest[0]}", *rest[1:]] if rest and _YES_OR_NO.fullmatch(first) else [first, *rest]


def _judged(sentences: list[str], checkers: Sequence[Checker], sources: Sequence[Source]) -> list[Claim]:
    """For each, the most favourable verdict, and among equals the first checker's."""
    statements = [text[reply.end() :] if (reply := _YES_OR_NO.match(text)) else text for text in sentences]
    cited = [(statement, _likely(statement, sources)) for statement in statements if statement]
    verdicts = zip(*(checker.check_all(cited) for checker in checkers), strict=True)
    claims = []
    for sentence, statement in zip(sentences, statements, strict=True):
        if checkers and statement:
            claim = min(next(verdicts), key=lambda claim: get_args(Verdict).index(claim.verdict))
            claims.append(claim.but(text=sentence, reason=worded(claim.findings, "source")))
        else:
            why = found("yes_or_no" if checkers else "no_source")
            claims.append(
                Claim(text=sentence, evidence=[], verdict="doubtful", checked_by=[], findings=[why])
            )
    return claims


def _likely(statement: str, sources: Sequence[Source]) -> list[str]:
    """Evidence that shares too few words with the statement for the checker to find it unaided.

    That is the latest source of a bare name or number, and a tool's result that it draws on.
    """
    bare = re.compile(rf"(?i)(?<!\w){re.escape(statement.rstrip('.'))}(?![A-Za-z0-9])")
    results = [source for source in sources if not (source.url or source.is_block)]
    used = [result.id for result in results if similarity(statement, result.text)]
    return [source.id for source in sources if bare.search(source.text)][-1:] + used
