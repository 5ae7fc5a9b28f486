"""The model's opinion of someone's sentences, in as few calls as its context allows."""

from collections.abc import Iterator

from pydantic import BaseModel

from reread.graphs.runtime import Model, Run, excerpt, fitting, pack, room_for_passages, split_long_blocks
from reread.graphs.text import estimate_tokens
from reread.graphs.values import Article, Block, CallFailed, Claim
from reread.prompts import prompt

_TOKENS_AN_OPINION = 50
_MOST_TOKENS_A_BATCH = 8000  # a longer list of opinions gets cut short or loses its place


class Opinion(BaseModel):
    sentence: int
    cites: list[str] = []
    supported: bool
    reason: str = ""


class Opinions(BaseModel):
    opinions: list[Opinion]


def ask_critic(
    claims: dict[int, Claim], article: Article, is_translation: bool, run: Run, model: Model
) -> dict[int, Opinion]:
    """An opinion of each claim that got one. Support in any call counts."""
    room = room_for_passages(model.context_tokens)
    found: dict[int, Opinion] = {}
    unheard: set[int] = set()
    for blocks, batch in _calls(claims, split_long_blocks(article, room), is_translation, room):
        numbers = [number for number in batch if not (number in found and found[number].supported)]
        if not numbers:
            continue
        question = prompt(
            "check",
            title=article.title,
            passages="\n".join(excerpt(block, room) for block in blocks),
            sentences="\n".join(f"{n}. {claims[number].text}" for n, number in enumerate(numbers, 1)),
            count=len(numbers),
        )
        try:
            choices, limit = [block.id for block in blocks], 2 * _TOKENS_AN_OPINION * len(numbers) + 100
            reply = model.structured(question, Opinions, choices={"cites": choices}, limit=limit).opinions
        except CallFailed as failure:
            reply = []
            run.warnings.append(str(failure))
        heard = {numbers[one.sentence - 1]: one for one in reply if 1 <= one.sentence <= len(numbers)}
        found |= heard
        unheard |= set(numbers) - heard.keys()

    # A denial counts only if the model saw the sentence beside every part of the post that was meant for it.
    found = {number: one for number, one in found.items() if one.supported or number not in unheard}
    if missed := len(claims) - len(found):
        run.shortfalls.append(f"The model did not judge {missed} of the sentences; the rules did.")
    return {
        number: one.model_copy(update={"cites": list(map(_whole_block, one.cites))})
        for number, one in found.items()
    }


def _calls(
    claims: dict[int, Claim], article: Article, is_translation: bool, room: int
) -> Iterator[tuple[list[Block], list[int]]]:
    """Blocks, and the sentences to judge by them: the whole post if it fits, otherwise their evidence.

    The rules can seldom find a translated sentence's evidence, so those are shown each part of the post.
    """
    parts = fitting(article.blocks, room)

    def cost(number: int) -> int:
        return estimate_tokens(claims[number].text) + _TOKENS_AN_OPINION

    def evidence(numbers: list[int]) -> list[list[Block]]:
        cited = {block for number in numbers for block in claims[number].evidence}
        return fitting([block for block in article.blocks if _whole_block(block.id) in cited], room)

    for batch in pack(list(claims), cost, min(room * 2 // 3, _MOST_TOKENS_A_BATCH)):
        lost = [n for n in batch if len(parts) == 1 or is_translation or not claims[n].evidence]
        groups: list[list[int]] = []
        for number in (number for number in batch if number not in lost):
            if groups and len(evidence([*groups[-1], number])) == 1:
                groups[-1].append(number)
            else:
                groups.append([number])
        yield from ((blocks, group) for group in groups for blocks in evidence(group))
        yield from ((blocks, lost) for blocks in parts)


def _whole_block(piece: str) -> str:
    """`b7` for `b7-2`, or for the `[b7]` that a model may write."""
    return piece.strip(" []").partition("-")[0]
