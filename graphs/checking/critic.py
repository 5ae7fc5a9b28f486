"""The model's opinion of sentences that it did not just write, in as few calls as its context allows."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import BaseModel

from reread.graphs.checking.checker import Checker, settle
from reread.graphs.runtime import Model, Run, Window, pack
from reread.graphs.runtime.labels import cited, labelled
from reread.graphs.text import estimate_tokens, language_name
from reread.graphs.values import CallFailed, Claim, RereadError, Span
from reread.prompts import prompt

_TOKENS_AN_OPINION = 50
_MOST_TOKENS_A_BATCH = 8000  # a longer list of opinions gets cut short or loses its place
_FOUND_BY_CHECKING = ("evidence", "spans", "passage", "verdict", "checked_by", "findings", "reason")


class Opinion(BaseModel):
    sentence: int
    cites: list[str] = []
    supported: bool
    reason: str = ""


class Opinions(BaseModel):
    opinions: list[Opinion]


class _Exhibit(NamedTuple):
    """Passages of one post, and the numbers of the sentences to judge by them."""

    window: Window
    spans: list[Span]
    numbers: list[int]


def criticized(
    checked: Sequence[tuple[Checker, Claim]],
    run: Run,
    language: str,
    *,
    question: str = "",
    history: Sequence[tuple[str, str]] = (),
    read: Collection[str] = (),
    is_required: bool = False,
) -> list[Claim]:
    """The claims once the critic has seen them, each against its checker's post. Reasons are in `language`.

    The critic reads whole posts, since a writer may not cite all that it drew on, or else the blocks that
    were `read` to answer a `question`, which may refer to the exchanges of its `history`. A sentence that
    gets no opinion is a shortfall if one `is_required`, or a critic was named.
    """
    claims = [claim for _, claim in checked]
    asked = [at for at, claim in enumerate(claims) if not claim.is_copy and "model" not in claim.checked_by]
    if not (run.critic and asked):
        return claims
    brief = {"question": question, "history": history, "language": language_name(language)}
    opinions = _Hearing(checked, run, run.critic, brief, is_required).opinions(asked, read)
    if missed := len(asked) - len(opinions):
        is_shortfall = is_required or run.critic is not run.model
        run.warn(
            f"The model did not judge {missed} of the sentences; the rules did.", is_shortfall=is_shortfall
        )
    for at, opinion in opinions.items():
        claim = _recited(*checked[at], opinion.cites)
        claims[at] = settle(claim, opinion.supported, opinion.reason.strip(), language)
    return claims


def _recited(checker: Checker, claim: Claim, labels: list[str]) -> Claim:
    """Checked again by the passages that the critic cites, which may hold what a figure derives from."""
    if not (evidence := cited(checker.article, labels)):
        return claim
    again = checker.check(claim.text, evidence, is_trusted=True)
    if again.verdict == "unsupported" != claim.verdict:
        return claim
    return claim.but(**{field: getattr(again, field) for field in _FOUND_BY_CHECKING})


@dataclass
class _Hearing:
    checked: Sequence[tuple[Checker, Claim]]
    run: Run
    model: Model
    brief: Mapping[str, object]
    is_required: bool

    def __post_init__(self) -> None:
        self.checkers, self.claims = zip(*self.checked, strict=True)

    def opinions(self, numbers: list[int], read: Collection[str]) -> dict[int, Opinion]:
        """An opinion of each claim that got one. Support in any call counts."""
        exhibits = [
            exhibit
            for checker in dict.fromkeys(self.checkers[n] for n in numbers)
            for exhibit in self._exhibits([n for n in numbers if self.checkers[n] is checker], read)
        ]
        found: dict[int, Opinion] = {}
        unheard: set[int] = set()
        for batch in pack(exhibits, self._share, 1000):
            cleared = {number for number, one in found.items() if one.supported}
            batch = [
                one._replace(numbers=left)
                for one in batch
                if (left := [n for n in one.numbers if n not in cleared])
            ]
            for number, opinion in self._ask(batch) if batch else ():
                if opinion is None:
                    unheard.add(number)
                elif not (number in found and found[number].supported):
                    found[number] = opinion
        # A denial counts only if the model saw the sentence beside every passage that was meant for it.
        return {number: one for number, one in found.items() if one.supported or number not in unheard}

    def _ask(self, exhibits: list[_Exhibit]) -> list[tuple[int, Opinion | None]]:
        numbers = [number for exhibit in exhibits for number in exhibit.numbers]
        posts = [
            (
                window.article.title,
                [labelled(window, span) for span in spans],
                [self.claims[n].text for n in own],
            )
            for window, spans, own in exhibits
        ]
        request = prompt("checking/critic", posts=posts, count=len(numbers), **self.brief)
        limit = 2 * _TOKENS_AN_OPINION * len(numbers) + 100
        try:
            reply = self.model.structured(request, Opinions, limit=limit, is_optional=not self.is_required)
        except RereadError as failure:
            # What is already written and paid for outlives even a spent quota.
            if self.is_required and not isinstance(failure, CallFailed):
                raise
            self.run.warn(str(failure))
            reply = Opinions(opinions=[])
        heard = {opinion.sentence: opinion for opinion in reply.opinions}
        return [(number, heard.get(place)) for place, number in enumerate(numbers, 1)]

    def _exhibits(self, numbers: list[int], read: Collection[str]) -> Iterator[_Exhibit]:
        """The whole post if it fits, otherwise each sentence's evidence.

        Evidence that was found for a translation may be wrong, so that is shown each part of the post.
        """
        checker = self.checkers[numbers[0]]
        window = Window(checker.article, self.model.context_tokens)
        shown = checker.with_lead_ins([*read, *(id_ for n in numbers for id_ in self.claims[n].evidence)])
        whole = window.spans(block for block in checker.article.blocks if block.id in shown or not read)
        parts = window.fitting(whole)
        needs_all = len(parts) == 1 or checker.language != checker.article.language

        def evidence(group: list[int]) -> list[list[Span]]:
            blocks = checker.with_lead_ins(block for n in group for block in self.claims[n].evidence)
            return window.fitting([span for span in whole if span.block in blocks])

        for batch in pack(numbers, self._cost, _room_for_sentences(window)):
            lost = [n for n in batch if needs_all or not self.claims[n].evidence]
            groups: list[list[int]] = []
            for number in (number for number in batch if number not in lost):
                if groups and len(evidence([*groups[-1], number])) == 1:
                    groups[-1].append(number)
                else:
                    groups.append([number])
            yield from (_Exhibit(window, spans, group) for group in groups for spans in evidence(group))
            yield from (_Exhibit(window, spans, lost) for spans in parts if lost)

    def _cost(self, number: int) -> int:
        return estimate_tokens(self.claims[number].text) + _TOKENS_AN_OPINION

    def _share(self, exhibit: _Exhibit) -> int:
        """The thousandths of a call that it takes, by its passages or by its sentences."""
        window, spans, numbers = exhibit
        sentences = sum(map(self._cost, numbers)) / _room_for_sentences(window)
        return round(1000 * max(window.tokens(spans) / window.room, sentences))


def _room_for_sentences(window: Window) -> int:
    return min(window.room * 2 // 3, _MOST_TOKENS_A_BATCH)
