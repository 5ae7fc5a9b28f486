"""Having the model judge candidates: a value for each, or a vote among them."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Literal

from pydantic import BaseModel, Field

from reread.graphs.runtime import pack
from reread.graphs.search.inquiry import Inquiry
from reread.graphs.text import estimate_tokens
from reread.graphs.values import Thought
from reread.prompts import prompt

VALUES = {"sure": 20.0, "likely": 1.0, "impossible": 0.001}
_TOKENS_A_RATING = 100


class Rating(BaseModel):
    candidate: int
    reason: str = Field(json_schema_extra={"maxLength": 200})
    rating: Literal["sure", "likely", "impossible"]


class Ratings(BaseModel):
    ratings: list[Rating]


class Vote(BaseModel):
    reason: str = Field(json_schema_extra={"maxLength": 600})
    best: int


def score(inquiry: Inquiry, candidates: Sequence[Thought], earlier: Sequence[Thought]) -> list[Thought]:
    """The candidates with the model's score added to their merit."""
    preset = inquiry.preset
    # A lone candidate has no rival, unless the search can backtrack.
    if len(candidates) < 2 and (preset.strategy, preset.evaluate) != ("dfs", "value"):
        return []
    if preset.evaluate == "vote":
        return _by_vote(inquiry, candidates)
    known = {t.state: t.score for t in earlier if t.status == "outranked"}
    valued_before = [t.but(score=known[t.state]) for t in candidates if t.state in known]
    return valued_before + _by_value(inquiry, [t for t in candidates if t.state not in known])


def _by_value(inquiry: Inquiry, candidates: Sequence[Thought]) -> list[Thought]:
    batches, samples = _batches(inquiry, candidates), range(inquiry.preset.evaluations)
    ratings = defaultdict(list)
    for reply in inquiry.calls.all([partial(_rate, inquiry, batch, n) for batch in batches for n in samples]):
        for rated, rating in (reply or {}).items():
            ratings[rated].append(rating)
    return [
        thought.but(
            score=math.fsum([thought.score or 0, *(VALUES[rating] for rating in ratings[thought.id])]),
            status="pruned" if inquiry.prunes and set(ratings[thought.id]) == {"impossible"} else "open",
        )
        for thought in candidates
        if ratings[thought.id]
    ]


def _by_vote(inquiry: Inquiry, candidates: Sequence[Thought]) -> list[Thought]:
    """Models favour some places in a list, so the candidates are shuffled, and then take turns in each."""
    voters = inquiry.preset.evaluations
    order = Random(f"{inquiry.options.seed}:{candidates[0].id}").sample(candidates, len(candidates))
    turns = [voter * max(1, len(order) // voters) % len(order) for voter in range(voters)]
    ballots = [partial(_vote, inquiry, order[turn:] + order[:turn], n) for n, turn in enumerate(turns)]
    votes = Counter(inquiry.calls.all(ballots))
    return [thought.but(score=(thought.score or 0) + votes[thought.id] / voters) for thought in candidates]


def _rate(inquiry: Inquiry, batch: list[Thought], sample: int) -> dict[int, str]:
    request = prompt("search/value", goal=inquiry.goal, candidates=batch, sample=sample)
    reply = inquiry.model.structured(
        request, Ratings, limit=200 + _TOKENS_A_RATING * len(batch), sample=sample
    )
    return {batch[r.candidate - 1].id: r.rating for r in reply.ratings if 1 <= r.candidate <= len(batch)}


def _vote(inquiry: Inquiry, order: list[Thought], sample: int) -> int | None:
    request = prompt("search/vote", goal=inquiry.goal, candidates=order)
    best = inquiry.model.structured(request, Vote, limit=500, sample=sample).best
    return order[best - 1].id if 1 <= best <= len(order) else None


def _batches(inquiry: Inquiry, candidates: Sequence[Thought]) -> list[list[Thought]]:
    """As many candidates a call as the preset and the model's context allow."""
    room = 0.8 * inquiry.model.context_tokens - estimate_tokens(inquiry.goal)
    return pack(candidates, _tokens, int(room), most=inquiry.preset.together)[: inquiry.preset.valuing_calls]


def _tokens(candidate: Thought) -> int:
    return estimate_tokens(candidate.state) + _TOKENS_A_RATING
