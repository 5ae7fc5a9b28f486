"""Cutting a draft to its length, with every post heard and nothing said twice."""

from collections import Counter

from reread.graphs.merge.groupings import Grouping, Matter
from reread.graphs.merge.likeness import Sentence
from reread.graphs.merge.sentences import Sentences, Side
from reread.graphs.text import count_words

OVERVIEW_SHARE = 0.4
_COMPARISON_SHARE = 0.45  # beyond that, it competes with the posts' own points


def trimmed(grouping: Grouping, sentences: Sentences, words: int) -> Grouping:
    """The overview has the first claim on the words, then the comparison, then each post's own points."""
    points = sorted(grouping.points, key=lambda point: point.cited)
    shared = [point for point in points if sentences.posts(point.cited)[1:]]
    room = _Room(sentences, words, points)

    overview: list[Side] = []
    for side in grouping.overview:
        sentence = sentences.shown(side)
        is_new = not any(sentence.restates(sentences.shown(s)) for point in shared for s in point.sides)
        fits = words - room.left + sentence.words <= OVERVIEW_SHARE * words and room.spares(sentence.words)
        if not fits:
            break  # the next may lean on this one
        if is_new and not room.has_said(sentence):
            overview.append(side)
            room.say([sentence], sentence.words)

    # The best of each kind comes before the second of any: three agreements must not hide a difference.
    shared.sort(key=room.gain, reverse=True)
    firsts = [next((p for p in shared if p.is_disputed == kind), None) for kind in (True, False)]
    floor = room.left - _COMPARISON_SHARE * words
    for point in [*filter(None, firsts), *shared]:
        if room.admits(point) and (point in firsts or room.left - room.cost(point) >= floor):
            room.take(point)

    while points := [point for point in points if room.cost(point) <= room.left]:
        best = max(points, key=room.gain)
        points.remove(best)
        if room.admits(best):
            room.take(best)
    return Grouping(overview=overview, points=[point for point in grouping.points if point in room.taken])


class _Room:
    """The words that are left, and what has been said in the others."""

    def __init__(self, sentences: Sentences, words: int, points: list[Matter]) -> None:
        self.sentences, self.left = sentences, words
        self.taken: list[Matter] = []
        self._said: list[Sentence] = []
        self._terms: set[str] = set()
        self._heard: Counter[int] = Counter()
        # The fewest words in which each post can be heard. They are held back until it is, if all can be.
        self._held: dict[int, int] = {}
        for point in sorted(points, key=self.cost, reverse=True):
            self._held |= dict.fromkeys(sentences.posts(point.cited), self.cost(point))
        if sum(self._held.values()) > words:
            self._held = {}

    def cost(self, point: Matter) -> int:
        return count_words(point.about) + sum(self.sentences.shown(side).words for side in point.sides)

    def spares(self, words: int, *posts: int) -> bool:
        return words + sum(held for post, held in self._held.items() if post not in posts) <= self.left

    def has_said(self, sentence: Sentence) -> bool:
        return any(map(sentence.restates, self._said))

    def admits(self, point: Matter) -> bool:
        """A repeat is left out, but a post is not silenced for sounding like another."""
        posts = self.sentences.posts(point.cited)
        repeats = all(self.has_said(self.sentences.shown(side)) for side in point.sides)
        is_needless = point in self.taken or (repeats and all(self._heard[post] for post in posts))
        return self.spares(self.cost(point), *posts) and not is_needless

    def gain(self, point: Matter) -> tuple[bool, float]:
        """A post that is unheard comes first. Then what counts is worth, novelty, and a post heard little."""
        first, posts = self.sentences.shown(point.sides[0]), self.sentences.posts(point.cited)
        new = first.terms - self._terms
        # Results that are to be compared use the same words, and their figures are the news.
        novelty = 0.5 + (1 if any(map(str.isdigit, new)) else len(new) / (len(first.terms) or 1))
        worth = sum(self.sentences[n].worth for n in point.cited) * novelty
        if point.rank is not None:
            worth = 4 / (2 + point.rank)  # on the scale of the posts that code ranks
        heard = min(self._heard[post] for post in posts)
        return not heard and not self.has_said(first), worth / (0.5 + heard)

    def take(self, point: Matter) -> None:
        self.taken.append(point)
        self.say([self.sentences.shown(side) for side in point.sides], self.cost(point))
        for post in self.sentences.posts(point.cited):
            self._heard[post] += 1
            self._held.pop(post, None)

    def say(self, sentences: list[Sentence], words: int) -> None:
        self.left -= words
        self._said += sentences
        self._terms.update(*(sentence.terms for sentence in sentences))
