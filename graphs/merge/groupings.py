"""A grouping of a digest arranges sentences and never rewords one, so each keeps its check and its link."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from statistics import fmean

from reread.graphs.merge.sentences import Sentence, Sentences
from reread.graphs.values import Record

Side = list[int]
"""Sentences that agree. The first is shown, and the others are cited beside it."""
Sides = list[Side]
"""A point: one side, or several that disagree."""

_MOST_SIDES = 3  # posts made from one template differ endlessly, and a point must stay small enough to keep


class Topic(Record):
    heading: str = ""
    """Empty for the points that no model has given a theme."""
    points: list[Sides]

    @property
    def cited(self) -> list[int]:
        return [sentence for point in self.points for sentence in cited(point)]


class Grouping(Record):
    topics: list[Topic]

    @property
    def points(self) -> list[Sides]:
        return [point for topic in self.topics for point in topic.points]

    @property
    def shown(self) -> list[int]:
        return [side[0] for point in self.points for side in point]

    def changed(self, change: Callable[[Sides], Sides]) -> "Grouping":
        """Each point changed. Points and topics that become empty go."""
        topics = [t.but(points=list(filter(None, map(change, t.points)))) for t in self.topics]
        return Grouping(topics=[topic for topic in topics if topic.points])


def cited(point: Sides) -> list[int]:
    return [sentence for side in point for sentence in side]


def concatenated(groupings: Iterable[Grouping]) -> Grouping:
    return Grouping(topics=[topic for grouping in groupings for topic in grouping.topics])


def related(grouping: Grouping, first: int, second: int, *, agree: bool) -> Grouping:
    """The point that shows `second` moved into the one that shows `first`, as support or as another side."""
    homes = {side[0]: point for point in grouping.points for side in point}
    host, guest = homes.get(first), homes.get(second)
    if host is None or guest is None or host == guest:
        return grouping
    if agree:
        [joining] = [side for side in guest if side[0] == second]
        joined = [side + joining if side[0] == first else side for side in host]
        joined += [side for side in guest if side != joining]
    else:
        joined = host + guest
    if len(joined) > _MOST_SIDES:
        return grouping
    return grouping.changed(lambda point: joined if point == host else [] if point == guest else point)


def deduplicated(grouping: Grouping, sentences: Sentences) -> Grouping:
    """Fold together what the wording alone shows to agree, and then what it shows to differ."""
    pairs = [
        (a, b)
        for a, b in combinations(grouping.shown, 2)
        if sentences.source(a) != sentences.source(b) and sentences[a].likeness(sentences[b]) >= 0.5
    ]
    for agree, holds in ((True, Sentence.repeats), (False, Sentence.contradicts)):
        for a, b in pairs:
            if holds(sentences[a], sentences[b]):
                grouping = related(grouping, a, b, agree=agree)
    return grouping


def trimmed(grouping: Grouping, sentences: Sentences, words: int) -> Grouping:
    """The points that fit: those that are worth most, say something new and speak for unheard posts."""
    heard: Counter[int] = Counter()
    said: set[str] = set()

    def cost(point: Sides) -> int:
        return sum(sentences[side[0]].words for side in point)

    def gain(point: Sides) -> float:
        own = sentences[point[0][0]].terms
        novelty = 0.05 + len(own - said) / (len(own) or 1)
        worth = sum(sentences[n].worth / (0.5 + heard[sentences.source(n)]) for n in cited(point))
        return worth * novelty / math.sqrt(cost(point) + 20)

    # Ties go by sentence, so that how a grouping is arranged has no bearing on what is cut from it.
    waiting, kept = sorted(grouping.points), []
    while waiting := [point for point in waiting if cost(point) <= words]:
        best = max(waiting, key=gain)
        waiting.remove(best)
        kept.append(best)
        words -= cost(best)
        heard.update(map(sentences.source, cited(best)))
        said.update(*(sentences[side[0]].terms for side in best))
    return grouping.changed(lambda point: point if point in kept else [])


def retention(grouping: Grouping, originals: Sequence[Grouping], sentences: Sentences) -> float:
    """How much of each summary the grouping shows or cites, averaged over the summaries."""
    kept = {sentence for topic in grouping.topics for sentence in topic.cited}
    return fmean(
        sum(sentences[n].worth for n in original.shown if n in kept)
        / sum(sentences[n].worth for n in original.shown)
        for original in originals
    )


def redundancy(grouping: Grouping, sentences: Sentences) -> float:
    """How like its nearest neighbour a point is, on average."""
    leads = [point[0][0] for point in grouping.points]
    nearest = [max((sentences[a].likeness(sentences[b]) for b in leads if b != a), default=0) for a in leads]
    return fmean(nearest or [0])
