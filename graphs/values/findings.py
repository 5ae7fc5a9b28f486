"""What a check found about a sentence. Code goes by a finding's kind; the words are for readers."""

from collections.abc import Sequence
from typing import Literal

from reread.graphs.values.records import Record

FindingKind = Literal[
    "verbatim", "agrees", "entailed", "confirmed", "sound_heading",
    "new_address", "new_identifier", "new_formula", "new_quotation", "new_words", "new_name",
    "respelled_name", "misplaced_name", "new_figure", "counted_figure", "misplaced_figure", "changed",
    "swapped", "negated", "opposite", "loose", "stitched", "unrelated", "unmatched",
    "not_entailed", "rejected", "objection", "unlocated", "unjudged", "reworded", "yes_or_no", "no_source",
]  # fmt: skip

_WORDING: dict[FindingKind, str] = {
    # Why a sentence passed
    "verbatim": "The {post} has this very sentence.",
    "agrees": "Its figures, names and wording agree with the passage.",
    "entailed": "It passes the rules, and the entailment model finds that it follows from the passage.",
    "confirmed": "The model finds that the passage supports it.",
    "sound_heading": "Its figures and names are the {post}'s.",
    # What the rules hold against one
    "new_address": "The {post}'s text does not have the address or link {0}.",
    "new_identifier": "The {post} does not have the identifier {0}.",
    "new_formula": "The {post} does not have the formula {0}.",
    "new_quotation": "The {post} does not have the quotation “{0}”.",
    "new_words": "The {post} does not use the words “{0}”.",
    "new_name": "The {post} does not name {0}.",
    "respelled_name": "The {post} does not name {0}, unless that is its {1}.",
    "misplaced_name": "The {post} names {0}, but not in a passage about this.",
    "new_figure": "The {post} does not have the figure {0}.",
    "counted_figure": "The {post} does not state the number {0}; it may be a count of things listed.",
    "misplaced_figure": "The {post} has {0}, but not in a passage about this.",
    "changed": "It says {0} where the {post} says {1}.",
    "swapped": "The {post} has it the other way round: from {0} to {1}.",
    "negated": "It differs by a negation from the {post}’s “{0}”",
    "opposite": "It says “{0}” where the {post} says “{1}”.",
    "loose": "Its wording goes beyond the passage: {0}.",
    "stitched": "It joins words from different sentences of the {post}; see that they belong together.",
    "unrelated": "The {post} says nothing like it.",
    "unmatched": "No passage of the {post} matches it.",
    # What a model holds against one
    "not_entailed": "The entailment model does not find that it follows from the passage.",
    "rejected": "The model finds that the {post} does not say this.",
    "objection": "{0}",
    # Why one could not be judged
    "unlocated": "The model accepts it, but no passage of the {post} was found for it.",
    "unjudged": "It is a translation, and nothing compared its meaning with the post's.",
    "reworded": "The model reworded it, and did not judge it again.",
    "yes_or_no": "A bare yes or no cannot be checked.",
    "no_source": "No source was read.",
}


class Finding(Record):
    kind: FindingKind
    about: tuple[str, ...] = ()
    """The words in question: the sentence's, then the post's. For an `objection`, the critic's own."""
    is_final: bool = False
    """Whether it makes the sentence unsupported. Otherwise it is at most a doubt."""


def found(kind: FindingKind, *about: str, is_final: bool = False) -> Finding:
    return Finding(kind=kind, about=about, is_final=is_final)


def worded(findings: Sequence[Finding], post: str = "post") -> str:
    """The first few, as sentences. `post` is what to call the text that was checked against."""
    return " ".join(_WORDING[finding.kind].format(*finding.about, post=post) for finding in findings[:3])
