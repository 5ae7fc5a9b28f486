"""The model's opinion of someone's sentences, in as few calls as its context allows."""

from collections.abc import Iterator

from pydantic import BaseModel

from reread.graphs.runtime import Model, Run, Window, pack
from reread.graphs.text import estimate_tokens
from reread.graphs.values import Article, CallFailed, Claim, Span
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


def opinions_of(
    claims: dict[int, Claim], article: Article, is_translation: bool, run: Run, model: Model
) -> dict[int, Opinion]:
    """An opinion of each claim that got one. Support in any call counts."""
    window = Window(article, model.context_tokens)
    found: dict[int, Opinion] = {}
    unheard: set[int] = set()
    for spans, batch in _calls(claims, window, is_translation):
        numbers = [number for number in batch if not (number in found and found[number].supported)]
        if not numbers:
            continue
        sentences = [claims[number].text for number in numbers]
        question = prompt(
            "checking/critic", title=article.title, passages=map(window.shown, spans), sentences=sentences
        )
        choices = {"cites": list(dict.fromkeys(span.block for span in spans))}
        limit = 2 * _TOKENS_AN_OPINION * len(numbers) + 100
        try:
            reply = model.structured(question, Opinions, choices=choices, limit=limit).opinions
        except CallFailed as failure:
            reply = []
            run.warn(str(failure))
        heard = {numbers[one.sentence - 1]: one for one in reply if 1 <= one.sentence <= len(numbers)}
        found |= heard
        unheard |= set(numbers) - heard.keys()

    # A denial counts only if the model saw the sentence beside every part of the post that was meant for it.
    found = {number: one for number, one in found.items() if one.supported or number not in unheard}
    if missed := len(claims) - len(found):
        run.warn(f"The model did not judge {missed} of the sentences; the rules did.", is_shortfall=True)
    return {
        number: one.model_copy(update={"cites": [id_.strip(" []") for id_ in one.cites]})
        for number, one in found.items()
    }


def _calls(
    claims: dict[int, Claim], window: Window, is_translation: bool
) -> Iterator[tuple[list[Span], list[int]]]:
    """Passages, and the sentences to judge by them: the whole post if it fits, otherwise their evidence.

    The rules can seldom find a translated sentence's evidence, so those are shown each part of the post.
    """
    whole = window.spans(window.article.blocks)
    parts = window.fitting(whole)

    def cost(number: int) -> int:
        return estimate_tokens(claims[number].text) + _TOKENS_AN_OPINION

    def evidence(numbers: list[int]) -> list[list[Span]]:
        cited = {block for number in numbers for block in claims[number].evidence}
        return window.fitting([span for span in whole if span.block in cited])

    for batch in pack(list(claims), cost, min(window.room * 2 // 3, _MOST_TOKENS_A_BATCH)):
        lost = [n for n in batch if len(parts) == 1 or is_translation or not claims[n].evidence]
        groups: list[list[int]] = []
        for number in (number for number in batch if number not in lost):
            if groups and len(evidence([*groups[-1], number])) == 1:
                groups[-1].append(number)
            else:
                groups.append([number])
        yield from ((spans, group) for group in groups for spans in evidence(group))
        yield from ((spans, lost) for spans in parts)
