"""The digest as a job for the Graph of Thoughts. The model relates sentences; code checks it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import harmonic_mean

from reread.graphs.merge import groupings
from reread.graphs.merge.arrangement import Arrangement, Arranger
from reread.graphs.merge.groupings import Grouping
from reread.graphs.merge.sentences import Sentences
from reread.graphs.merge.trimming import OVERVIEW_SHARE, trimmed
from reread.graphs.runtime import Model
from reread.graphs.text import estimate_tokens, language_name
from reread.prompts import prompt

_MOST_MERGED = 10  # groupings in one call; beyond a few hundred sentences a model starts to lose some
_LONGEST_OVERVIEW = 70  # words


@dataclass
class Digesting:
    """A state is a `Grouping` as JSON. No merge is longer than the digest, so any number of posts fit."""

    sentences: Sentences
    language: str
    words: int
    focus: str
    model: Model | None

    def parts(self) -> list[str]:
        """Each summary as it stands, but for a lone one, which meets no merge that would cut it."""
        posts = groupby(range(len(self.sentences)), key=self.sentences.source)
        parts = [_state(Grouping(points=groupings.plain(own))) for _, own in posts]
        return parts if parts[1:] else [self.join(parts)]

    def generate(self, part: str, sample: int) -> str:
        """The summarizer has done this already."""
        return part

    def aggregate(self, states: Sequence[str], sample: int) -> str:
        if self.model is None:
            return self.join(states)
        return self._arranged(self.model, _pooled(states), sample, refines=False)

    def refine(self, state: str, merged: Sequence[str], sample: int) -> str:
        """What was cut comes back, since a fold may make room for it."""
        assert self.model
        draft = Grouping.model_validate_json(state)
        cut = [point for point in _pooled(merged).points if draft.cited.isdisjoint(point.cited)]
        return self._arranged(self.model, draft.but(points=[*draft.points, *cut]), sample, refines=True)

    def join(self, states: Sequence[str]) -> str:
        grouping = groupings.paired(groupings.deduplicated(_pooled(states), self.sentences), self.sentences)
        return _state(trimmed(grouping, self.sentences, self.words))

    def score(self, state: str, parts: Sequence[str]) -> float:
        grouping, originals = Grouping.model_validate_json(state), [_pooled([part]) for part in parts]
        retention = groupings.retention(grouping, originals, self.sentences)
        return float(harmonic_mean([retention, 1 - groupings.redundancy(grouping, self.sentences)]))

    def fits(self, states: Sequence[str]) -> bool:
        return len(states) <= _MOST_MERGED and self._has_room(_pooled(states))

    def _arranged(self, model: Model, pool: Grouping, sample: int, refines: bool) -> str:
        pool = listed = groupings.deduplicated(pool, self.sentences)
        while listed.points and not self._has_room(listed):  # what the model cannot be shown stays as it is
            words = sum(self.sentences.shown(side).words for side in listed.sides)
            listed = trimmed(pool, self.sentences, words * 3 // 4)
        arranger = Arranger(listed, self.sentences)
        if ids := list(arranger.listed):
            reply = model.structured(
                self._request(listed, sample, refines),
                Arrangement,
                choices={"sentences": ids, "own": ids},
                limit=900 + 3 * min(self.words, 600) + 8 * len(ids),
                sample=sample,
            )
            pool = arranger.arranged(pool, reply)
        return _state(trimmed(pool, self.sentences, self.words))

    def _request(self, listed: Grouping, sample: int = 0, refines: bool = False) -> str:
        return prompt(
            "merge/arrange",
            posts=self.sentences.posts(sorted(listed.cited)),
            draft=listed,
            sentences=self.sentences,
            words=self.words,
            overview_words=min(_LONGEST_OVERVIEW, int(0.8 * OVERVIEW_SHARE * self.words)),
            focus=self.focus,
            language=language_name(self.language),
            refines=refines,
            sample=sample,
        )

    def _has_room(self, grouping: Grouping) -> bool:
        """A third of the context is left for the reply."""
        return not self.model or estimate_tokens(self._request(grouping)) <= self.model.context_tokens * 2 / 3


def _pooled(states: Sequence[str]) -> Grouping:
    """Without their overviews, each of which speaks for only some of the posts."""
    return Grouping(points=[p for state in states for p in Grouping.model_validate_json(state).points])


def _state(grouping: Grouping) -> str:
    return grouping.model_dump_json(exclude_defaults=True)
