"""From what the agent said and saw to an `Answer`."""

import re
from collections.abc import Sequence

from reread.graphs.agent.passages import as_source, best_blocks, best_sentence
from reread.graphs.agent.state import State
from reread.graphs.answer import Answer, Source, Step
from reread.graphs.article import Article, Block
from reread.graphs.checking import Checker
from reread.graphs.language import detect_language, split_sentences
from reread.graphs.run import Judge, Run
from reread.graphs.summary import Claim

_PASSAGES = 3
_IDS = re.compile(r" ?\[b\d+(?:, ?b\d+)*\]")
_YES_OR_NO = re.compile(r"(?i)(?:yes|no|네|예|아니[요오])(?:[,!]\s*|\.(?!\s?\d)\s*|$)")
_BULLET = re.compile(r"(?m)^[ \t]*(?:[-*•]|\d{1,2}[.)])[ \t]+(?=\S)")


def checked_answer(state: State, run: Run) -> Answer:
    """The model's answer, with a verdict on each sentence."""
    text, sources, article = _IDS.sub("", state["text"]).strip(), state["sources"], state.get("article")
    answer = _unanswered(state, run, state["gave_up"] or "The model's answer was empty.")
    if not text:
        return answer
    is_recalled = not sources or (state["recalled"] and run.options.method == "react-cot-sc")
    checkers = [source_checker(sources, text, run.judge)] if sources else []
    if article:  # a follow-up may rest on a passage that was read for an earlier question
        checkers.append(
            Checker(article, _language(text, [as_source(article, b) for b in article.blocks]), run.judge)
        )
    claims = [_judged(sentence, checkers) for sentence in _sentences(text)]
    if article:
        unread = {id_ for claim in claims for id_ in claim.evidence} - {source.id for source in sources}
        sources = [*sources, *(as_source(article, block) for block in article.blocks if block.id in unread)]
    unsupported = sum(claim.verdict == "unsupported" for claim in claims)
    shortfall = f"The sources do not support {unsupported} of the answer's {len(claims)} sentences."
    return answer.but(
        text=text,
        basis="memory" if is_recalled else "sources",
        claims=claims,
        sources=sources,
        shortfalls=[shortfall] if unsupported else [],
    )


def quoted_answer(state: State, run: Run) -> Answer:
    """What can be done with no model: the post's own sentences that match the question best."""
    article, question = state["article"], state["question"]
    assert article
    blocks = best_blocks(article, question, _PASSAGES)
    answer = _unanswered(state, run, "No passage has the question's words. Try the post's own words.")
    if not blocks:
        return answer
    checker = Checker(article, article.language)
    claims = [checker.quote(best_sentence(block.text, question), block.id) for block in blocks]
    return answer.but(
        text="\n".join(claim.text for claim in claims),
        basis="passages",
        claims=claims,
        sources=[as_source(article, block) for block in blocks],
        shortfalls=[],
    )


def source_checker(sources: Sequence[Source], text: str, judge: Judge | None) -> Checker:
    """A checker for the sentences of `text` that knows only `sources`."""
    language = _language(text, sources)
    languages = [detect_language(source.text, language) for source in sources]
    evidence = Article(
        title=". ".join(dict.fromkeys(source.title for source in sources)),
        language=language if language in languages else languages[0],
        blocks=[Block(id=each.id, kind="paragraph", text=each.text, markdown="") for each in sources],
    )
    return Checker(evidence, language, judge)


def _unanswered(state: State, run: Run, reason: str) -> Answer:
    article = state.get("article")
    return Answer(
        question=state["question"],
        text="",
        language=run.options.language or detect_language(state["question"]),
        basis="none",
        sources=state["sources"],
        steps=state["steps"],
        votes=state["votes"],
        warnings=[*(article.warnings if article else []), *run.tools.warnings, *broken_tools(state["steps"])],
        shortfalls=[f"Not found. {reason}"],
    )


def broken_tools(steps: Sequence[Step]) -> list[str]:
    """The last error of each tool that never worked."""
    worked = {step.tool for step in steps if not step.failed}
    errors = {step.tool: step.observation.partition("\n")[0] for step in steps if step.tool not in worked}
    return [error for tool, error in errors.items() if error.startswith(f"{tool} failed")]


def _language(text: str, sources: Sequence[Source]) -> str:
    """That of `text`. A name or a number taken from a source has no language but the source's."""
    return detect_language(next((source.text for source in sources if text in source.text), text))


def _sentences(text: str) -> list[str]:
    """A yes or no stays with the sentence that explains it."""
    first, *rest = split_sentences(_BULLET.sub("", text)) or [text]
    return [f"{first} {rest[0]}", *rest[1:]] if rest and _YES_OR_NO.fullmatch(first) else [first, *rest]


def _judged(sentence: str, checkers: Sequence[Checker]) -> Claim:
    """The first checker's verdict, unless a later one finds support."""
    reply = _YES_OR_NO.match(sentence)
    statement = sentence[reply.end() :] if reply else sentence
    if not checkers or not statement:
        reason = (
            "A bare yes or no cannot be checked." if checkers else "There was nothing to check it against."
        )
        return Claim(text=sentence, evidence=[], verdict="doubtful", checked_by=[], reason=reason)
    claims = [checker.check(statement) for checker in checkers]
    return next((claim for claim in claims if claim.verdict == "supported"), claims[0]).but(text=sentence)
