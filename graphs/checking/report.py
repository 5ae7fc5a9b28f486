"""Checking anyone's summary: the rules and the judge first, then the model if there is one."""

from collections.abc import Iterator

from pydantic import BaseModel

from reread.graphs.article import Article, Block
from reread.graphs.checking.checker import Checker, is_open, is_unjudged
from reread.graphs.checking.prose import sentences_of
from reread.graphs.errors import CallFailed, RereadError
from reread.graphs.language import detect_language, estimate_tokens, split_sentences
from reread.graphs.run import Model, Run
from reread.graphs.summary import Claim, Report
from reread.prompts import prompt

_INSTRUCTION_TOKENS = 350
_TOKENS_AN_OPINION = 60
_MOST_SENTENCES = 80
"""In one call. Longer lists of opinions get cut short or lose their place."""


class Opinion(BaseModel):
    sentence: int
    cites: list[str] = []
    supported: bool
    reason: str = ""


class Opinions(BaseModel):
    opinions: list[Opinion]


def check_summary(text: str, article: Article, run: Run) -> Report:
    """A verdict, a reason and the best passage for each sentence of `text`."""
    sentences = sentences_of(text, article)
    if not sentences:
        raise RereadError("The summary has no sentence to check. Give its text, not only headings or code.")
    language = run.options.language or detect_language(" ".join(sentences), article.language)
    checker = Checker(article, language, run.judge)
    warnings = list(article.warnings)
    if run.judge and not checker.uses_judge:
        unknown = next(code for code in (language, article.language) if not run.judge.knows(code))
        warnings.append(f"The entailment model was skipped: it does not know the language {unknown!r}.")

    claims = [checker.check(sentence) for sentence in sentences]
    if run.model:
        for number, opinion in _opinions(claims, article, language, run, run.model).items():
            claim = claims[number]
            if opinion.cites and (language != article.language or not claim.evidence):
                claim = checker.check(claim.text, opinion.cites)
            claims[number] = checker.settle(claim, opinion.supported, opinion.reason.strip())
    elif any(map(is_unjudged, claims)):
        warnings.append(
            "Only a translation's figures and code were checked. Choose a --model for its meaning."
        )

    count = sum(claim.verdict == "unsupported" for claim in claims)
    shortfalls = [f"Unsupported sentences: {count} of {len(claims)}."] if count else []
    return run.finish(
        Report(article=article, language=language, claims=claims, warnings=warnings, shortfalls=shortfalls)
    )


def _opinions(
    claims: list[Claim], article: Article, language: str, run: Run, model: Model
) -> dict[int, Opinion]:
    """The model's opinion of each sentence that it could change, by position. Support in any call counts."""
    pending = {number: claim for number, claim in enumerate(claims) if is_open(claim)}
    found: dict[int, Opinion] = {}
    unheard: set[int] = set()
    for blocks, batch in _calls(pending, article, language, model.context_tokens):
        numbers = [number for number in batch if not (number in found and found[number].supported)]
        try:
            reply = (
                _ask(model, article, blocks, [claims[number].text for number in numbers]) if numbers else []
            )
        except CallFailed as failure:
            reply = []
            run.warnings.append(str(failure))
        heard = {numbers[one.sentence - 1]: one for one in reply if 1 <= one.sentence <= len(numbers)}
        found |= heard
        unheard |= set(numbers) - heard.keys()
    # A denial means little if the model never saw the sentence beside the rest of the post.
    found = {number: one for number, one in found.items() if one.supported or number not in unheard}
    if missed := len(pending) - len(found):
        run.shortfalls.append(f"The model did not judge {missed} of the sentences; the rules did.")
    return found


def _ask(model: Model, article: Article, blocks: list[Block], sentences: list[str]) -> list[Opinion]:
    question = prompt(
        "check",
        title=article.title,
        passages="\n".join(f"[{block.id}] {block.text}" for block in blocks),
        sentences="\n".join(f"{number}. {sentence}" for number, sentence in enumerate(sentences, 1)),
        count=len(sentences),
    )
    choices = {"cites": [*dict.fromkeys(block.id for block in blocks)]}
    limit = 2 * _TOKENS_AN_OPINION * len(sentences) + 100
    return model.structured(question, Opinions, choices={**choices}, limit=limit).opinions


def _calls(
    claims: dict[int, Claim], article: Article, language: str, context_tokens: int
) -> Iterator[tuple[list[Block], list[int]]]:
    """Blocks and the sentences to judge by them: the whole post if it fits, else each one's evidence.

    Rules can seldom find a translated sentence's evidence, so those are shown every part of the post in turn.
    """
    room = int(0.9 * context_tokens) - _INSTRUCTION_TOKENS
    costs = {n: estimate_tokens(claim.text) + _TOKENS_AN_OPINION for n, claim in claims.items()}
    post_room = room - min(sum(costs.values()), room // 3)
    parts = _packed([piece for block in article.blocks for piece in _cut(block, post_room // 2)], post_room)
    for batch in _batches(costs, room - post_room):
        if len(parts) == 1 or language != article.language:
            yield from ((part, batch) for part in parts)
            continue
        blocks: list[Block] = []
        numbers: list[int] = []
        for number in batch:
            own = _evidence(claims[number], article, post_room)
            if numbers and len(_packed([*blocks, *(b for b in own if b not in blocks)], post_room)) > 1:
                yield blocks, numbers
                blocks, numbers = [], []
            blocks, numbers = [*blocks, *(b for b in own if b not in blocks)], [*numbers, number]
        yield blocks, numbers


def _evidence(claim: Claim, article: Article, room: int) -> list[Block]:
    pieces = [piece for cited in claim.evidence for piece in _cut(article.by_id[cited], room // 2)]
    return _packed(sorted(pieces, key=lambda piece: claim.passage not in piece.text), room)[0]


def _batches(costs: dict[int, int], room: int) -> list[list[int]]:
    batches: list[list[int]] = []
    for number, cost in costs.items():
        if (
            not batches
            or len(batches[-1]) == _MOST_SENTENCES
            or sum(map(costs.__getitem__, batches[-1])) + cost > room
        ):
            batches.append([])
        batches[-1].append(number)
    return batches


def _cut(block: Block, room: int) -> list[Block]:
    if _tokens(block) <= room:
        return [block]
    sentences = [block.but(text=sentence[: 2 * room]) for sentence in split_sentences(block.text)]
    return [block.but(text=" ".join(one.text for one in part)) for part in _packed(sentences, room)]


def _packed(blocks: list[Block], room: int) -> list[list[Block]]:
    parts: list[list[Block]] = [[]]
    used = 0
    for block in blocks:
        if parts[-1] and used + _tokens(block) > room:
            parts.append([])
            used = 0
        parts[-1].append(block)
        used += _tokens(block)
    return parts


def _tokens(block: Block) -> int:
    return estimate_tokens(block.text) + 4
