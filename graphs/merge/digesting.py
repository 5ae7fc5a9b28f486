"""The digest as a job for the Graph of Thoughts. The model relates and groups sentences; code checks it."""

from collections.abc import Sequence
from itertools import groupby
from statistics import harmonic_mean

from pydantic import BaseModel, Field

from reread.graphs.merge import groupings
from reread.graphs.merge.groupings import Grouping, Sides, Topic
from reread.graphs.merge.sentences import Sentences
from reread.graphs.runtime import Model
from reread.graphs.text import estimate_tokens, language_name
from reread.prompts import prompt

_MOST_MERGED = 10  # groupings in one call; beyond a few hundred sentences a model starts to lose some
_WORDS_A_THEME = 110


class Group(BaseModel):
    sentences: list[str] = Field(json_schema_extra={"minItems": 2, "maxItems": 6})


class NamedGroup(BaseModel):
    heading: str = Field(json_schema_extra={"maxLength": 80})
    sentences: list[str] = Field(json_schema_extra={"minItems": 1, "maxItems": 30})


class Arrangement(BaseModel):
    same: list[Group] = Field(json_schema_extra={"maxItems": 12})
    conflicts: list[Group] = Field(json_schema_extra={"maxItems": 4})
    themes: list[NamedGroup] = Field(json_schema_extra={"maxItems": 14})


class Digesting:
    """A state is a `Grouping` as JSON. None is longer than the digest, so any number of posts fit."""

    def __init__(self, sentences: Sentences, language: str, words: int, model: Model | None) -> None:
        self.sentences, self.language, self.words, self.model = sentences, language, words, model

    def parts(self) -> list[str]:
        """Each summary as it stands."""
        posts = groupby(range(len(self.sentences)), key=self.sentences.source)
        return [Grouping(topics=[Topic(points=[[[n]] for n in own])]).model_dump_json() for _, own in posts]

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
        grouping = _pooled([state])
        used = {sentence for topic in grouping.topics for sentence in topic.cited}
        cut = [point for point in _pooled(merged).points if used.isdisjoint(groupings.cited(point))]
        pool = Grouping(topics=[*grouping.topics, Topic(points=cut)])
        return self._arranged(self.model, pool, sample, refines=True)

    def join(self, states: Sequence[str]) -> str:
        grouping = groupings.deduplicated(_pooled(states), self.sentences)
        return groupings.trimmed(grouping, self.sentences, self.words).model_dump_json()

    def score(self, state: str, parts: Sequence[str]) -> float:
        grouping, originals = _pooled([state]), [_pooled([part]) for part in parts]
        retention = groupings.retention(grouping, originals, self.sentences)
        return float(harmonic_mean([retention, 1 - groupings.redundancy(grouping, self.sentences)]))

    def fits(self, states: Sequence[str]) -> bool:
        return len(states) <= _MOST_MERGED and self._has_room(_pooled(states))

    def _arranged(self, model: Model, pool: Grouping, sample: int, refines: bool) -> str:
        pool = listed = groupings.deduplicated(pool, self.sentences)
        while not self._has_room(listed):  # the sentences that the model cannot be shown stay where they are
            words = sum(self.sentences[n].words for n in listed.shown)
            listed = groupings.trimmed(pool, self.sentences, words * 3 // 4)
        ids = {f"s{n}": n for n in listed.shown}
        request = prompt(
            "merge/arrange",
            topics=[
                (topic.heading, [side[0] for p in topic.points for side in p]) for topic in listed.topics
            ],
            sentences=self.sentences,
            count=max(2, min(12, round(self.words / _WORDS_A_THEME))),
            language=language_name(self.language),
            refines=refines,
            sample=sample,
        )
        reply = model.structured(
            request, Arrangement, choices={"sentences": list(ids)}, limit=600 + 16 * len(ids), sample=sample
        )

        def known(group: Group | NamedGroup) -> list[int]:
            return [ids[name] for name in dict.fromkeys(map(str.strip, group.sentences)) if name in ids]

        for agree, groups in ((True, reply.same), (False, reply.conflicts)):
            for first, *others in filter(None, map(known, groups)):
                for other in others:
                    if self._is_credible(first, other, agree):
                        pool = groupings.related(pool, first, other, agree=agree)
        themed = self._themed(pool, [(theme.heading.strip(), known(theme)) for theme in reply.themes])
        return groupings.trimmed(themed, self.sentences, self.words).model_dump_json()

    def _is_credible(self, first: int, other: int, agree: bool) -> bool:
        a, b = self.sentences[first], self.sentences[other]
        is_related = a.claim.source != b.claim.source and a.likeness(b) >= 0.2
        return is_related and (not agree or self.sentences.agree(a, b))

    def _themed(self, pool: Grouping, themes: list[tuple[str, list[int]]]) -> Grouping:
        """The model's themes. A point that it forgot, or put under an unsound heading, keeps its old one."""
        homes = {sentence: point for point in pool.points for sentence in groupings.cited(point)}
        placed: list[Sides] = []
        topics = []
        for heading, members in themes:
            if heading and any(self.sentences.bears_out(member, heading) for member in members):
                points = [homes[lead] for lead in dict.fromkeys(homes[member][0][0] for member in members)]
                topics.append(Topic(heading=heading, points=[p for p in points if p not in placed]))
                placed += points
        forgotten = pool.changed(lambda point: [] if point in placed else point)
        return Grouping(topics=[*topics, *forgotten.topics])

    def _has_room(self, grouping: Grouping) -> bool:
        """Half the context is left for the instructions and the reply."""
        texts = [topic.heading for topic in grouping.topics]
        texts += [f"s{n} (post 1): {self.sentences[n].claim.text}" for n in grouping.shown]
        return self.model is None or estimate_tokens("\n".join(texts)) <= self.model.context_tokens / 2


def _pooled(states: Sequence[str]) -> Grouping:
    return groupings.concatenated(map(Grouping.model_validate_json, states))
