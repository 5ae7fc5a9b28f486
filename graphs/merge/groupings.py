"""A draft of a digest. It names the summaries' sentences, so all that it says can be traced to passages."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any

from pydantic import model_validator

from reread.graphs.merge.sentences import Sentence, Sentences, Side
from reread.graphs.values import Record

MOST_SIDES = 3  # posts made from one template differ endlessly, and a point must stay small enough to keep


class Matter(Record):
    """A point of the digest: one side, or several next to each other."""

    sides: list[Side]
    about: str = ""
    is_disputed: bool = False
    """Several sides that are not known to differ only share a subject."""
    rank: int | None = None
    """Its place among its post's own points, if a model ranked those."""

    @property
    def cited(self) -> list[int]:
        return [sentence for side in self.sides for sentence in side.sentences]


class Grouping(Record):
    points: list[Matter]
    overview: list[Side] = []

    @property
    def sides(self) -> list[Side]:
        return [side for point in self.points for side in point.sides]

    @property
    def cited(self) -> set[int]:
        return {sentence for point in self.points for sentence in point.cited}

    @model_validator(mode="before")
    @classmethod
    def _from_stored_topics(cls, data: Any) -> Any:
        """A merge that was checkpointed with its points under topics can still go on."""
        if not isinstance(data, dict) or "topics" not in data:
            return data
        points = [[{"sentences": s} for s in point] for topic in data["topics"] for point in topic["points"]]
        return {"points": [{"sides": sides, "is_disputed": len(sides) > 1} for sides in points]}


def plain(sentences: Iterable[int]) -> list[Matter]:
    return [Matter(sides=[Side(sentences=[n])]) for n in sentences]


def with_point(grouping: Grouping, new: Matter) -> Grouping:
    """`new` takes its sentences from the sides that had them. What is left of those falls apart."""
    taken, points = set(new.cited), []
    for point in grouping.points:
        whole = [side for side in point.sides if taken.isdisjoint(side.sentences)]
        loose = [n for side in point.sides if side not in whole for n in side.sentences if n not in taken]
        if whole == point.sides:
            points.append(point)
        elif whole:
            points.append(point.but(sides=whole) if whole[1:] else Matter(sides=whole))
        points += plain(loose)
    return grouping.but(points=[*points, new])


def related(grouping: Grouping, first: int, second: int, *, agree: bool) -> Grouping:
    """The point that shows `second` moved into the one that shows `first`, as support or as another side."""
    homes = {side.lead: (point, side) for point in grouping.points for side in point.sides}
    if first not in homes or second not in homes or homes[first][0] == homes[second][0]:
        return grouping
    (host, own), (guest, joining) = homes[first], homes[second]
    sides = host.sides + guest.sides
    if agree:
        joined = own.but(sentences=own.sentences + joining.sentences)
        sides = [joined if side == own else side for side in sides if side != joining]
    is_disputed = not agree or host.is_disputed or guest.is_disputed
    point = Matter(sides=sides, about=host.about, is_disputed=is_disputed)
    return grouping if len(sides) > MOST_SIDES else with_point(grouping, point)


def deduplicated(grouping: Grouping, sentences: Sentences) -> Grouping:
    """Fold together what the wording alone shows to agree, and then what it shows to differ."""
    leads = [
        side.lead for point in grouping.points if not point.about for side in point.sides if not side.text
    ]
    pairs = [
        (a, b)
        for a, b in combinations(sorted(leads), 2)
        if sentences.source(a) != sentences.source(b) and sentences[a].likeness(sentences[b]) >= 0.5
    ]
    for agree, holds in ((True, Sentence.repeats), (False, Sentence.contradicts)):
        for a, b in pairs:
            if holds(sentences[a], sentences[b]):
                grouping = related(grouping, a, b, agree=agree)
    return grouping


def paired(grouping: Grouping, sentences: Sentences, most: int) -> Grouping:
    """Set the most alike sentences on each shared subject side by side. Code cannot tell if they agree."""
    free = {p.cited[0] for p in grouping.points if not p.cited[1:] and not sentences[p.cited[0]].is_thesis}
    found = [
        (likeness * (sentences[a].worth + sentences[b].worth), a, b)
        for a, b in combinations(sorted(free), 2)
        if sentences.subjects.are_akin(sentences.source(a), sentences.source(b))
        and (likeness := sentences[a].likeness(sentences[b])) >= 0.25
    ]
    for _, a, b in sorted(found, reverse=True):
        named = [point.about for point in grouping.points if point.about]
        if len(named) >= most:
            break
        about = sentences.subjects.shared_by([sentences[a].claim.text, sentences[b].claim.text])
        if about and about not in named and free >= {a, b}:
            free -= {a, b}
            grouping = with_point(grouping, Matter(sides=[Side(sentences=[n]) for n in (a, b)], about=about))
    return grouping


def retention(grouping: Grouping, originals: Sequence[Grouping], sentences: Sentences) -> float:
    """How much of each summary the grouping shows or cites, averaged over the summaries."""
    kept = grouping.cited
    return fmean(
        sum(sentences[n].worth for n in sorted(original.cited & kept))
        / sum(sentences[n].worth for n in sorted(original.cited))
        for original in originals
    )


def redundancy(grouping: Grouping, sentences: Sentences) -> float:
    """How like its nearest neighbour a point or a sentence of the overview is, on average."""
    said = [sentences.shown(side) for side in (*grouping.overview, *(p.sides[0] for p in grouping.points))]
    return fmean([max((a.likeness(b) for b in said if b is not a), default=0) for a in said] or [0])
