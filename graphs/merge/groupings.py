"""A draft of a digest. It names the summaries' sentences, so all that it says can be traced to passages."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any

from pydantic import model_validator

from reread.graphs.merge.likeness import Sentence
from reread.graphs.merge.sentences import Sentences, Side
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


def with_points(grouping: Grouping, *new: Matter) -> Grouping:
    """`new` in place of the sides that it takes in whole. One sentence may bear on several points."""
    taken, points = Grouping(points=[*new]).cited, []
    for point in grouping.points:
        left = [side for side in point.sides if not taken.issuperset(side.sentences)]
        if left == point.sides or left[1:]:
            points.append(point.but(sides=left))
        elif left:
            points.append(Matter(sides=left))
    return grouping.but(points=[*points, *(point for at, point in enumerate(new) if point not in new[:at])])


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
    return grouping if len(sides) > MOST_SIDES else with_points(grouping, point)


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


def paired(grouping: Grouping, sentences: Sentences) -> Grouping:
    """Set the posts' closest passages side by side, unless their wording has shown how they relate."""
    for about, pair in sentences.parallels.items():
        if all(point in grouping.points for point in plain(pair)):
            grouping = with_points(grouping, Matter(sides=[Side(sentences=[n]) for n in pair], about=about))
    return grouping


def retention(grouping: Grouping, originals: Sequence[Grouping], sentences: Sentences) -> float:
    """How much of each summary the grouping shows or cites, averaged over the summaries."""
    kept = grouping.cited
    return fmean(
        sum(sentences[n].worth for n in sorted(original.cited & kept))
        / (sum(sentences[n].worth for n in sorted(original.cited)) or 1)
        for original in originals
    )


def redundancy(grouping: Grouping, sentences: Sentences) -> float:
    """How like its nearest neighbour a point or a sentence of the overview is, on average."""
    said = [sentences.shown(side) for side in (*grouping.overview, *(p.sides[0] for p in grouping.points))]
    return fmean([max((a.likeness(b) for b in said if b is not a), default=0) for a in said] or [0])
