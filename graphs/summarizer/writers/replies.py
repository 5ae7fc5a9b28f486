"""From a model's reply to checked sections. A reply that is still being written is read in the same way."""

import re
from collections.abc import Callable, Sequence
from threading import Thread

from reread.graphs.checking import Checker
from reread.graphs.runtime import Judge, Watcher
from reread.graphs.runtime.labels import cited
from reread.graphs.summarizer.division import TLDR, Part
from reread.graphs.summarizer.writers.excerpts import excerpt
from reread.graphs.summarizer.writers.notation import Chapter, Piece, Wording, chapters, finished
from reread.graphs.values import Article, Claim, Element, Section, distinct

_KEY = re.compile(r"(?i)(?:(?P<tldr>tl;?dr)|s(?P<number>\d+))\b[\s:.|–—-]*")
_DATA = re.compile(r"(?ms)^<(post|focus|tldr|glossary)>$.*^</\1>$")
_STRAY_KEY = re.compile(r"^s\d+: ")
_LABEL = re.compile(r"(?i)^(?:tl;?dr|요약)\s*:\s*")


class Reader:
    """Checks each sentence once, however often a growing reply is read."""

    def __init__(self, article: Article, language: str, judge: Judge | None) -> None:
        self.article = article
        self.rules = Checker(article, language)
        self._judging = Checker(article, language, judge) if judge else None
        self._known: dict[tuple[str, ...], Claim] = {}

    def prepare(self) -> None:
        """Index the post while the model reads it, so that the first sentence need not wait for that."""
        Thread(
            target=self.tldr, args=[f"{self.article.title}, in 99 Ways."], kwargs={"is_whole": False}
        ).start()

    def claims(self, sentences: Sequence[Wording], *, is_whole: bool = True) -> list[Claim]:
        """The entailment model is too slow to keep up with a stream, so it waits for the whole reply."""
        keys = [(_STRAY_KEY.sub("", one.text), *one.labels) for one in sentences]
        judging = self._judging if is_whole else None
        for key in keys:
            if judging or key not in self._known:
                self._known[key] = (judging or self.rules).check(key[0], cited(self.article, key[1:]))
        pairs = zip(keys, sentences, strict=True)
        return distinct([self._known[key].but(bold=one.bold, cells=one.cells) for key, one in pairs])

    def is_about_post(self, reply: str) -> bool:
        """As a refusal is not, nor talk about the task."""
        written = [one for chapter in chapters(reply) for piece in chapter.pieces for one in piece.sentences]
        pairs = zip(written, self.claims(written, is_whole=False), strict=True)
        return any(claim.evidence and (one.labels or claim.verdict != "doubtful") for one, claim in pairs)

    def tldr(self, reply: str, *, is_whole: bool = True) -> list[Claim]:
        return self.claims(
            _as_tldr([p for chapter in chapters(reply) for p in chapter.pieces]), is_whole=is_whole
        )

    def sections(self, reply: str, part: Part, *, is_whole: bool = True) -> list[Section]:
        """One for each of the part's briefs."""
        headings, pieces = self._placed(chapters(reply), part)
        if TLDR in pieces:
            pieces[TLDR] = [Piece(Element(kind="paragraph", ids=[]), _as_tldr(pieces[TLDR]))]
        written = [one for own in pieces.values() for piece in own for one in piece.sentences]
        claims = iter(self.claims(written, is_whole=is_whole))
        unshown = {id_: self.article.by_id[id_] for id_ in part.materials}
        sections = []
        for brief in part.briefs:
            own, layout, materials = list[Claim](), [], []
            for piece in pieces[brief.number]:
                new = [next(claims) for _ in piece.sentences]
                element = excerpt(piece.copied, unshown.values()) or piece.element
                if new or any(unshown.pop(id_, None) for id_ in element.ids):
                    own += new
                    materials += element.ids
                    layout.append(element.but(ids=element.ids or [claim.id for claim in new]))
            heading = brief.heading or headings.get(brief.number, "") * part.wants_heading(brief)
            sections.append(
                Section(heading=heading, claims=own, materials=materials, layout=layout).edited({})
            )
        return sections

    def _placed(self, found: list[Chapter], part: Part) -> tuple[dict[int, str], dict[int, list[Piece]]]:
        """By the keys in the headings. What a model wrote under none goes where its evidence is."""
        pieces: dict[int, list[Piece]] = {brief.number: [] for brief in part.briefs}
        homes = {block: b.number for b in part.briefs if b.number != TLDR for block in b.blocks}
        named = {brief.heading.casefold(): brief.number for brief in part.briefs if brief.heading}
        headings: dict[int, str] = {}
        number: int | None = None
        for chapter in found:
            if key := _KEY.match(chapter.heading):
                number = int(key["number"] or TLDR)
                headings[number] = chapter.heading[key.end() :].strip('"')
            elif chapter.level < 3:
                number = named.get(chapter.heading.casefold())
            for piece in chapter.pieces:
                home = number
                if home is None and part.writes_tldr and not any(pieces.values()):
                    home = TLDR if _as_tldr([piece]) else None
                elif home is None:
                    blocks = (
                        block
                        for claim in self.claims(piece.sentences, is_whole=False)
                        for block in claim.evidence
                    )
                    last = max(
                        (n for n, own in pieces.items() if own and n != TLDR), default=part.briefs[-1].number
                    )
                    home = next((homes[block] for block in blocks if block in homes), last)
                if home in pieces and (home != TLDR or part.writes_tldr):
                    pieces[home].append(piece)
        return headings, pieces


def echoes(reply: str, request: str) -> bool:
    """Small models repeat their instructions, and as critics would not object to that."""
    instructions = _DATA.sub("", request).splitlines()
    return any(line in reply for line in instructions if len(line) > 100)


def watching(read: Callable[[str], object]) -> Watcher:
    """Calls `read` with the finished part of a reply, whenever that has changed."""
    last = ""

    def watch(reply: str) -> None:
        nonlocal last
        if (now := finished(reply).strip()) != last:
            read(last := now)

    return watch


def _as_tldr(pieces: list[Piece]) -> list[Wording]:
    """It is one paragraph, whatever the model made of it."""
    own = [one for piece in pieces for one in piece.sentences if not (one.cells or one.text.endswith(":"))]
    return [Wording(_LABEL.sub("", one.text), one.labels, one.bold) for one in own]
