"""Finding the passages that a sentence rests on, whatever it cites."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from reread.graphs.checking.corpus import Corpus, Passage
from reread.graphs.checking.lexicon.arithmetic import Working
from reread.graphs.checking.lexicon.figures import Figure, figures
from reread.graphs.checking.lexicon.words import content, words
from reread.graphs.values import Span

_MOST_PASSAGES = 4
_CANDIDATES = 20
_RECITE = 1.4
"""How many times more of a sentence other passages must hold for its citation to be replaced."""

Keys = set[str | Figure]


@dataclass(frozen=True)
class Case:
    """A sentence beside its evidence: what every rule looks at."""

    text: str
    language: str
    corpus: Corpus
    ids: list[str]
    """The evidence blocks, best first."""
    passages: list[Passage]
    """The few sentences of those blocks that together hold most of it, best first."""
    derived: Mapping[Figure, Working] = field(default_factory=dict)
    """Its figures that follow by arithmetic from those of the passages."""

    @property
    def is_translation(self) -> bool:
        return self.language != self.corpus.language

    @cached_property
    def evidence(self) -> list[str]:
        """The text of the evidence blocks and their context."""
        cited = [passage.text for block in self.ids for passage in self.corpus.by_block[block]]
        return [*cited, *self.corpus.context(self.ids)]


def open_case(
    corpus: Corpus, text: str, language: str, cited: Sequence[str | Span], is_trusted: bool = False
) -> Case:
    """Keep the cited blocks or sentences that bear on the text, and cite others that bear on it better."""
    ids = [block for block in block_ids(cited) if corpus.by_block.get(block)]
    own = [passage for block in ids for passage in corpus.by_block[block]]
    stated = [figure for figure in figures(text, language) if not figure.is_implied]
    named = [term for word in words(text)[1:] if word.text[0].isupper() for term in content(word.text)]
    search = _Search({*stated, *named}, ids, is_translation=language != corpus.language)
    held = _holdings(corpus, set(content(text)), stated, [*own, *corpus.search(text, _CANDIDATES)])

    spans = [span for span in cited if isinstance(span, Span)]
    if pinned := [passage for span in spans for passage in _meant(span, corpus, held)]:
        spanned = {span.block for span in spans}
        pinned += search.cover({one: held[one] for one in own if one.block.id not in spanned})
        if confirmed := _confirmed(pinned, held, text, corpus, is_trusted or search.is_translation):
            return Case(text, language, corpus, block_ids([p.block.id for p in confirmed]), confirmed)
        return open_case(corpus, text, language, ())

    chosen, best = search.cover({passage: held[passage] for passage in own}), search.cover(held)
    mine, theirs = ({key for passage in found for key in held[passage]} for found in (chosen, best))
    if chosen:
        mine |= theirs.intersection(term for line in corpus.context(ids) for term in content(line))
    missing = search.facts & (theirs - mine)
    if search.is_translation and own:
        is_better = len(theirs) > 2 * max(1, len(mine)) or any(
            _is_miscited(key, own, corpus) for key in missing
        )
    else:
        is_better = bool(missing) or search.weight(theirs) > _RECITE * search.weight(mine)
    if is_better:
        chosen = best

    # Few words survive translation, so there a block that shares none may still be the right one.
    kept = [block for block in ids if search.is_translation or any(held[p] for p in corpus.by_block[block])]
    chosen = chosen or own[:1] or (corpus.passages[:1] if _is_about_byline(text, stated, corpus) else [])
    ids = list(dict.fromkeys([*(passage.block.id for passage in chosen), *kept]))
    return Case(text, language, corpus, ids, chosen)


def block_ids(cited: Sequence[str | Span]) -> list[str]:
    return list(dict.fromkeys(one if isinstance(one, str) else one.block for one in cited))


def _meant(span: Span, corpus: Corpus, held: dict[Passage, Keys]) -> list[Passage]:
    """The passages in a span or, since a listing or formula is cited whole, its most telling line."""
    passages = [passage for passage in corpus.by_block.get(span.block, []) if passage.span.overlaps(span)]
    is_listing = passages and passages[0].block.kind in ("code", "math")
    return (
        [max(passages, key=lambda line: (len(held[line]), len(line.text) > 12))] if is_listing else passages
    )


def _confirmed(
    cited: list[Passage], held: dict[Passage, Keys], text: str, corpus: Corpus, is_trusted: bool
) -> list[Passage]:
    """The sentences that the writer cites, and any that has a figure which they lack.

    A writer knows what it meant better than shared words do, so only a plain mistake leaves none.
    """
    # A table's header proves nothing by itself, and its rows are read with it anyway.
    rows = {one.block.id for one in cited if one.block.kind == "table" and one.start}
    kept = [one for one in cited if one.start or one.block.id not in rows]
    if not is_trusted:
        kept.sort(key=lambda one: -len(held[one]))
    covered = {key for passage in kept for key in held[passage]}
    most = max(map(len, held.values()))
    is_outdone = most > max(2, 2 * len(covered)) and 2 * most >= len(set(content(text)))
    has_figure = any(isinstance(key, Figure) and key.count is None for key in covered)
    if is_outdone and not (is_trusted or has_figure):
        return []
    blocks = {passage.block.id for passage in kept}
    lacking = {key for keys in held.values() for key in keys - covered if isinstance(key, Figure)}
    for figure in sorted(lacking, key=lambda figure: figure.start):
        sources = sorted((one for one in held if figure in held[one]), key=lambda one: -len(held[one]))
        near = [one for one in sources if one.block.id in blocks]
        # Elsewhere the same number may be about something else, unless words or its rarity say otherwise.
        is_sure = len(held[sources[0]]) > 3 or (not sources[1:] and _is_miscited(figure, cited, corpus))
        # As in Llama3-70b.
        is_in_name = figure.is_version or re.search(r"[A-Za-z][\w.-]*$", text[: figure.start])
        if figure.count is None and not is_in_name and (near or is_sure):
            kept.append((near or sources)[0])
    return list(dict.fromkeys(kept))


def _is_miscited(key: str | Figure, cited: list[Passage], corpus: Corpus) -> bool:
    """Whether a translation's figure belongs to another block, and is not just a wrong one for these."""
    if not isinstance(key, Figure) or key.count is not None:
        return False
    given = (f.unit for passage in cited for f in corpus.figures_in(passage.text) if not f.is_implied)
    return not (key.unit and any(unit and unit.dimension == key.unit.dimension for unit in given))


def _is_about_byline(text: str, stated: list[Figure], corpus: Corpus) -> bool:
    is_dated = any(figure.equals(given) for figure in stated for given in corpus.figures_in(corpus.byline))
    return is_dated or not set(content(text)).isdisjoint(content(corpus.byline))


def _holdings(
    corpus: Corpus, said: set[str], stated: list[Figure], candidates: list[Passage]
) -> dict[Passage, Keys]:
    """Which terms and figures of the sentence each candidate holds. Any passage with a figure is one."""
    held: dict[Passage, Keys] = {passage: set() for passage in candidates}
    for given, passage in corpus.figures if stated else ():
        for figure in stated:
            may_round = figure.unit == given.unit or passage in candidates  # a calculator gives no unit
            if not (figure.equals(given) or (may_round and figure.rounds(given))):
                continue
            # With no word in common, a bare 7 somewhere is no source for 7%.
            is_bare = figure.unit and not any(reading.unit for reading in given.readings)
            if not is_bare or passage in held or said.intersection(content(passage.text)):
                held.setdefault(passage, set()).add(figure)
    for passage, keys in held.items():
        keys |= said.intersection(content(passage.text))
    return held


@dataclass
class _Search:
    facts: Keys
    """The sentence's figures and names."""
    cited: list[str]
    is_translation: bool

    def weight(self, keys: Keys) -> float:
        return len(keys) + 0.5 * len(keys & self.facts)

    def cover(self, held: dict[Passage, Keys]) -> list[Passage]:
        """The passage that holds most, then each that adds a fact or two terms to those before it."""
        chosen: list[Passage] = []
        covered: Keys = set()
        while held and len(chosen) < _MOST_PASSAGES:
            gains = {passage: self._gain(passage, keys, covered, chosen) for passage, keys in held.items()}
            # Prose wins a close call, since it can stand in for the sentence.
            best = max(gains, key=lambda passage: gains[passage] * (1 if passage.block.is_prose else 0.8))
            if gains[best] < (1.5 if chosen else 1):
                break
            chosen.append(best)
            covered |= held[best]
        return chosen

    def _gain(self, passage: Passage, keys: Keys, covered: Keys, chosen: list[Passage]) -> float:
        is_near = passage.block.id in self.cited or any(passage.block is other.block for other in chosen)
        if keys <= covered:
            return 0
        if len(keys) == 1 and not is_near:
            # One thing in common is chance, but across languages a large number or a name is all there is.
            (key,) = keys
            is_telling = key.count is None if isinstance(key, Figure) else True
            if not (is_telling if self.is_translation else isinstance(key, str) and not chosen):
                return 0
        return self.weight(keys - covered) + 0.5 * is_near + 0.01 * len(keys)
