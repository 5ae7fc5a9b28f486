"""What a model proposes for a digest, and how much of that code believes."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from pydantic import BaseModel, Field

from reread.graphs.merge.groupings import MOST_SIDES, Grouping, Matter, with_points
from reread.graphs.merge.sentences import Sentences, Side
from reread.graphs.text import one_line

_MOST_IN_OVERVIEW = 3
_PROMPTS_NUMBER = re.compile(r"(?i)\bposts? \d\d?\b|\bs\d+\b|(?:글|포스트) ?\d\d?(?![\d편개])")


class Phrasing(BaseModel):
    sentences: list[str] = Field(json_schema_extra={"minItems": 1, "maxItems": 12})
    text: str = Field(json_schema_extra={"maxLength": 400})


class Agreement(Phrasing):
    about: str = Field(json_schema_extra={"maxLength": 80})


class Conflict(BaseModel):
    about: str = Field(json_schema_extra={"maxLength": 80})
    sides: list[Phrasing] = Field(json_schema_extra={"minItems": 2, "maxItems": MOST_SIDES})


class Arrangement(BaseModel):
    same: list[Agreement] = Field(json_schema_extra={"maxItems": 8})
    conflicts: list[Conflict] = Field(json_schema_extra={"maxItems": 4})
    overview: list[Phrasing] = Field(json_schema_extra={"maxItems": _MOST_IN_OVERVIEW})
    own: list[str] = Field(json_schema_extra={"maxItems": 100})


class Arranger:
    """Reads a reply about the sides that were listed, which it names by their places: s0, s1, …"""

    def __init__(self, listed: Grouping, sentences: Sentences) -> None:
        self.listed, self.sentences = {f"s{at}": side for at, side in enumerate(listed.sides)}, sentences

    def arranged(self, pool: Grouping, reply: Arrangement) -> Grouping:
        found = [*map(self._agreement, reply.same), *map(self._conflict, reply.conflicts)]
        pool = with_points(pool, *filter(None, found))
        overview = [*self._overview(reply.overview)][:_MOST_IN_OVERVIEW]
        return Grouping(points=self._ranked(pool.points, reply.own), overview=overview or pool.overview)

    def _agreement(self, group: Agreement) -> Matter | None:
        side = self._side(group, fewest_posts=2)
        return Matter(sides=[side], about=self._about(group.about, [side])) if side else None

    def _conflict(self, conflict: Conflict) -> Matter | None:
        """No post is on two sides, and sides with no word in common are not about one thing."""
        sides: list[Side] = []
        for side in filter(None, map(self._side, conflict.sides)):
            spoken = {post for one in sides for post in self.sentences.posts(one.sentences)}
            if spoken.isdisjoint(self.sentences.posts(side.sentences)) and len(sides) < MOST_SIDES:
                sides.append(side)
        bags = [{term for n in side.sentences for term in self.sentences[n].terms} for side in sides]
        if not any(a & b for a, b in combinations(bags, 2)):
            return None
        return Matter(sides=sides, about=self._about(conflict.about, sides), is_disputed=True)

    def _side(self, phrasing: Phrasing, fewest_posts: int = 1) -> Side | None:
        """In the model's words if enough posts bear them out, or else in those of its first sentence."""
        if not (known := self._known(phrasing.sentences)):
            return None
        members = [n for side in known for n in side.sentences]
        for text in dict.fromkeys([_usable(phrasing.text) or known[0].text, known[0].text]):
            sound = self.sentences.bearing_out(Side(sentences=members, text=text))
            if len(self.sentences.posts(sound)) >= fewest_posts:
                return Side(sentences=sound, text=text)
        return None

    def _about(self, heading: str, sides: list[Side]) -> str:
        heading = _usable(heading).rstrip(".:")
        is_sound = heading and any(self.sentences.may_head(side.lead, heading) for side in sides)
        return heading if is_sound else ""

    def _overview(self, phrasings: list[Phrasing]) -> Iterator[Side]:
        """A sentence about one post belongs under that post."""
        for phrasing in phrasings:
            members = [n for side in self._known(phrasing.sentences) for n in side.sentences]
            if (text := _usable(phrasing.text)) and self.sentences.posts(members)[1:]:
                yield Side(sentences=members, text=text)

    def _ranked(self, points: list[Matter], own: list[str]) -> list[Matter]:
        """Of a post's own points, those that the model chose. If it chose none, code does."""
        alone = [point.sides[0] for point in points if not self.sentences.posts(point.cited)[1:]]
        chosen: dict[int, list[Side]] = defaultdict(list)
        for side in filter(alone.__contains__, self._known(own)):
            chosen[self.sentences.source(side.lead)].append(side)
        kept = []
        for point in points:
            side, ranking = point.sides[0], chosen[self.sentences.source(point.cited[0])]
            if side in ranking:
                kept.append(point.but(rank=ranking.index(side)))
            elif not (ranking and side in alone and side in self.listed.values()):
                kept.append(point)
        return kept

    def _known(self, ids: list[str]) -> list[Side]:
        return [self.listed[name] for name in dict.fromkeys(map(str.strip, ids)) if name in self.listed]


def _usable(text: str) -> str:
    """Nothing, if it speaks in the prompt's numbers, which no reader sees."""
    return "" if _PROMPTS_NUMBER.search(text) else one_line(text.replace("**", "")).strip()
