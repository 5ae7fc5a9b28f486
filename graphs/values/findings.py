"""What a check found about a sentence. Code goes by a finding's kind; the words are for readers."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Literal

from reread.graphs.values.records import Record

FindingKind = Literal[
    "verbatim", "agrees", "derived", "entailed", "confirmed", "sound_heading",
    "new_address", "new_identifier", "new_formula", "new_quotation", "new_words", "new_name",
    "respelled_name", "misplaced_name", "new_figure", "counted_figure", "computed_figure", "misplaced_figure",
    "changed", "swapped", "negated", "opposite", "unrelated", "unmatched", "loose", "stitched",
    "not_entailed", "refuted", "rejected", "objection",
    "unlocated", "unjudged", "reworded", "yes_or_no", "no_source",
]  # fmt: skip


class Finding(Record):
    kind: FindingKind
    about: tuple[str, ...] = ()
    """The words in question: the sentence's, then the post's. For an `objection`, the critic's own."""
    is_final: bool = False
    """Whether it makes the sentence unsupported. Otherwise it is at most a doubt."""


def found(kind: FindingKind, *about: str, is_final: bool = False) -> Finding:
    return Finding(kind=kind, about=about, is_final=is_final)


def worded(
    findings: Sequence[Finding], language: str = "en", post: Literal["post", "source"] = "post"
) -> str:
    """The first few, as sentences. `post` is what to call the text that was checked against."""
    say = _wordings().get(language, _wordings()["en"])
    return " ".join(say[finding.kind].format(*finding.about, post=say[post]) for finding in findings[:3])


@cache
def _wordings() -> dict[str, dict[str, str]]:
    return tomllib.loads(files("reread.graphs.values").joinpath("findings.toml").read_text(encoding="utf-8"))
