"""A draft of a digest arranges sentences and never rewords one, so each keeps its check and its link."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from statistics import fmean

from reread.graphs.merge.sentences import Sentences, cosine
from reread.graphs.records import Record

Side = list[int]
"""Sentences that agree. The first is shown, and the others are cited beside it."""
Sides = list[Side]
"""A point: one side, or several that disagree."""

_SAME_TOPIC = 0.2


class Topic(Record):
    heading: str
    points: list[Sides]

    @property
    def cited(self) -> list[int]:
        return [sentence for point in self.points for sentence in cited(point)]


class Draft(Record):
    topics: list[Topic]

    @property
    def points(self) -> list[Sides]:
        return [point for topic in self.topics for point in topic.points]

    @property
    def shown(self) -> list[int]:
        return [side[0] for point in self.points for side in point]

    def changed(self, change: Callable[[Sides], Sides]) -> "Draft":
        """Each point changed. Points and topics that become empty go."""
        topics = [t.but(points=list(filter(None, map(change, t.points)))) for t in self.topics]
        return Draft(topics=[topic for topic in topics if topic.points])


def cited(point: Sides) -> list[int]:
    return [sentence for side in point for sentence in side]


def concatenated(drafts: Iterable[Draft]) -> Draft:
    return Draft(topics=[topic for draft in drafts for topic in draft.topics])


def related(draft: Draft, first: int, second: int, *, agree: bool) -> Draft:
    """The point that shows `second` moved into the one that shows `first`, as support or as another side."""
    homes = {side[0]: point for point in draft.points for side in point}
    host, guest = homes.get(first), homes.get(second)
    if host is None or guest is None or host == guest:
        return draft
    if agree:
        [joining] = [side for side in guest if side[0] == second]
        joined = [side + joining if side[0] == first else side for side in host]
        joined += [side for side in guest if side != joining]
    else:
        joined = host + guest
    return draft.changed(lambda point: joined if point == host else [] if point == guest else point)


def deduplicated(draft: Draft, sentences: Sentences) -> Draft:
    """Fold together what the wording alone shows to agree, and then what it shows to differ."""
    pairs = [
        (first, second)
        for first, second in combinations(draft.shown, 2)
        if sentences.source(first) != sentences.source(second) and sentences.likeness(first, second) >= 0.5
    ]
    differing = [pair for pair in pairs if sentences.contradicts(*pair)]
    for pair in pairs:
        if sentences.repeats(*pair):
            draft = related(draft, *pair, agree=True)
    for pair in differing:
        draft = related(draft, *pair, agree=False)
    return draft


def grouped(draft: Draft, sentences: Sentences) -> Draft:
    """Join topics of different posts that use the same terms, closest first."""
    topics = dict(enumerate(draft.topics))
    vectors = [sentences.topic(topic.cited) for topic in draft.topics]
    pairs = [(cosine(vectors[a], vectors[b]), a, b) for a, b in combinations(topics, 2)]
    homes = list(topics)
    for _, a, b in sorted((pair for pair in pairs if pair[0] >= _SAME_TOPIC), reverse=True):
        host, guest = sorted((homes[a], homes[b]))
        ours, theirs = (set(map(sentences.source, topics[n].cited)) for n in (host, guest))
        # One section a post keeps a theme from swallowing its neighbours one by one.
        if not ours & theirs:
            points = topics[host].points + topics[guest].points
            heading = _fittest([topics[host].heading, topics.pop(guest).heading], points, sentences)
            topics[host] = Topic(heading=heading, points=points)
            homes = [host if home == guest else home for home in homes]
    return Draft(topics=list(topics.values()))


def trimmed(draft: Draft, sentences: Sentences, words: int) -> Draft:
    """The points that fit: those that are worth most, say something new and speak for unheard posts."""
    heard: Counter[int] = Counter()
    said: set[str] = set()

    def cost(point: Sides) -> int:
        return sum(sentences[side[0]].words for side in point)

    def gain(point: Sides) -> float:
        own = sentences[point[0][0]].terms
        novelty = 1 - 0.6 * len(own & said) / (len(own) or 1)
        worth = sum(sentences[n].worth / (0.5 + heard[sentences.source(n)]) for n in cited(point))
        return worth * novelty / (cost(point) + 20) ** 0.5

    # Ties go by sentence, so that how a draft is arranged has no bearing on what is cut from it.
    waiting, kept = sorted(draft.points), []
    while waiting := [point for point in waiting if cost(point) <= words]:
        best = max(waiting, key=gain)
        waiting.remove(best)
        kept.append(best)
        words -= cost(best)
        heard.update(map(sentences.source, cited(best)))
        said.update(*(sentences[side[0]].terms for side in best))
    return draft.changed(lambda point: point if point in kept else [])


def retention(draft: Draft, originals: Sequence[Draft], sentences: Sentences) -> float:
    """How much of each summary the draft shows or cites, averaged over the summaries."""
    kept = {sentence for topic in draft.topics for sentence in topic.cited}
    return fmean(
        sum(sentences[n].worth for n in original.shown if n in kept)
        / sum(sentences[n].worth for n in original.shown)
        for original in originals
    )


def redundancy(draft: Draft, sentences: Sentences) -> float:
    """How like its nearest neighbour a point is, on average."""
    leads = [point[0][0] for point in draft.points]
    nearest = [max((sentences.likeness(a, b) for b in leads if b != a), default=0) for a in leads]
    return fmean(nearest or [0])


def _fittest(headings: list[str], points: list[Sides], sentences: Sentences) -> str:
    """The heading whose terms the most sentences use."""
    return max(headings, key=lambda heading: sentences.fit(heading, [n for p in points for n in cited(p)]))
