"""Where a search goes on from a dead end."""

from collections.abc import Sequence

from reread.graphs.search.inquiry import Inquiry
from reread.graphs.values import Thought, ranked

_DOUBTED = "rated impossible, but nothing better was left"
_MOST_DOUBTED = 3  # the rating is usually right, and a problem with no solution must not use up a key's day


def second_chance(inquiry: Inquiry, thoughts: Sequence[Thought], expansions: int) -> list[Thought]:
    """The best thought that was outranked or, with none, that was rated impossible. At most one."""
    preset, asked_for = inquiry.preset, inquiry.options.max_expansions
    kept = [thought for thought in thoughts[1:] if thought.status == "kept"]
    # The paper gives up here, and a write-up gives an answer whatever the search has come to.
    if inquiry.options.preset == "paper" or preset.writes_up or any(t.answer is not None for t in kept):
        return []
    usual = 1 + preset.breadth * (preset.max_depth - 1) + preset.spare_expansions
    if expansions >= min(asked_for or usual, preset.max_expansions):
        return []
    tried = {thought.state for thought in kept}
    untried = [t for t in ranked(thoughts) if t.state not in tried and inquiry.can_grow(t, thoughts)]
    answers = [t for t in ranked(thoughts) if t.answer is not None]
    if outranked := [t for t in answers + untried if t.status == "outranked"]:
        return outranked[:1]
    if asked_for or sum(thought.note == _DOUBTED for thought in kept) < _MOST_DOUBTED:
        return [t.but(note=_DOUBTED) for t in untried if t.status == "pruned"][:1]
    return []
