"""Addresses that open a page at a passage, by a text fragment: `#:~:text=[prefix-,]start[,end][,-suffix]`.

A browser takes the first `start` on the whole page, whatever its case and accents, and the first `end` after
it. Each term must be whole words of one line, and only space may lie between a term and its prefix or suffix.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, product, takewhile
from typing import NamedTuple
from urllib.parse import quote

from reread.graphs.text import destination, printable
from reread.graphs.text.matching import PHRASE, TYPESET, keys, neighbours, searchable
from reread.graphs.values import Article, Span

# Where Chinese and Japanese words end is up to the browser's dictionary, so their terms are whole clauses.
_PIECE = re.compile(r"[^\s、。，！？：；]*+[、。，！？：；]+[”’」』）]*|[^\s、。，！？：；]+")
_LONGEST_PIECE = 200
_LONGEST_TERM, _LONGEST_CONTEXT, _MOST_LINES = 12, 6, 6
_UNKNOWN_PAGE = 5
"""Words enough to be rare on a page of which nothing was recorded."""


def passage_url(article: Article, span: Span) -> str:
    """Where the passage is on the web, as nearly as an address can say. Empty for a file."""
    further_page = article.by_id[span.block].url
    address = destination((further_page or article.url).partition("#")[0])
    if not address:
        return ""
    if number := article.by_id[span.block].page:
        return f"{address}#page={number}"
    blocks = [block for block in article.blocks if block.url == further_page]
    texts = tuple(block.text for block in blocks)
    page = _page(article.title, texts, tuple(article.repeats), tuple(article.seams))
    before = takewhile(lambda block: block.id != span.block, blocks)
    offset = sum(len(block.text) + 1 for block in before)
    fragment = page.fragment(offset + span.start, offset + span.end)
    # An app that shows each post at `#/…` needs that part kept, whatever is in it.
    route = destination(article.url).partition("#")[2] if re.search("#[/!]", article.url) else ""
    return f"{address}#{route}:~:text={fragment}" if fragment else address


class _Piece(NamedTuple):
    """Text that a term takes whole or not at all."""

    start: int
    end: int
    line: int
    """A term stays within one."""
    stretch: int
    """A term and its prefix or suffix stay within one."""


class _Terms(NamedTuple):
    """Each is a range of pieces, and may be empty."""

    prefix: range = range(0)
    start: range = range(0)
    end: range = range(0)
    suffix: range = range(0)


class _Page:
    def __init__(self, title: str, texts: tuple[str, ...], repeats: tuple[str, ...], seams: tuple[str, ...]):
        self._text = searchable(texts)
        self._pieces = list(_pieces(self._text, set(seams)))
        words = [_spaced(self._text[piece.start : piece.end]) for piece in self._pieces]
        self._words = "".join(words) + " "
        self._offsets = [0, *accumulate(map(len, words))]
        self._elsewhere = " \n".join(map(_spaced, [title, *repeats, ""]))
        self._fewest = PHRASE if repeats or seams else _UNKNOWN_PAGE

    def fragment(self, start: int, end: int) -> str:
        first = bisect_right(self._pieces, start, key=lambda piece: piece.end)
        last = bisect_left(self._pieces, end, key=lambda piece: piece.start)
        if not (lines := self._lines(first, last) or self._around(first, last)):
            return ""
        terms = self._opening(lines)
        if rest := range(max(terms.start.stop, lines[-1].start), lines[-1].stop):
            terms = self._closed(terms, rest)
        prefix, opening, closing, suffix = map(self._encoded, terms)
        return ",".join(filter(None, [prefix and f"{prefix}-", opening, closing, suffix and f"-{suffix}"]))

    def _lines(self, first: int, last: int) -> list[range]:
        lines = []
        while first < last:
            lines.append(line := self._line(first, last - first))
            first = line.stop
        return [line for line in lines if self._count(line)]

    def _around(self, first: int, last: int) -> list[range]:
        """No search matches a formula, but a highlight runs across one from the words that lead into it."""
        before = self._lines(max(0, first - _LONGEST_TERM), first)
        after = self._lines(last, min(last + PHRASE, len(self._pieces)))
        return before[-1:] + after[:1]

    def _opening(self, lines: list[range]) -> _Terms:
        """The first way to start that occurs nowhere else, or failing that the least likely to go astray."""
        tried = []
        for line in lines[:_MOST_LINES]:
            for terms in self._openings(line, is_last=line is lines[-1]):
                tried.append((risks := self._risks(terms, line), terms))
                if not any(risks):
                    return terms
            # The first of several is found all the same, and a later line would highlight less.
            if any(not any(risks[:-1]) for risks, _ in tried):
                break
        return min(tried, key=lambda each: each[0])[1]

    def _risks(self, terms: _Terms, line: range) -> tuple[int, ...]:
        """Why a browser might match elsewhere, the gravest reason first."""
        whole = range((terms.prefix or terms.start).start, (terms.suffix or terms.start).stop)
        phrase, at, words = self._phrase(whole), self._offsets[whole.start], self._count(whole)
        return (
            self._words.find(phrase) < at,
            max(0, PHRASE - words),
            phrase in self._elsewhere,
            words < self._fewest and len(terms.start) < len(line),
            self._words.rfind(phrase) > at,
        )

    def _openings(self, line: range, is_last: bool) -> Iterator[_Terms]:
        """Ever longer starts, then those with a prefix, then with a suffix."""
        starts = [line[:size] for size in range(1, min(len(line), _LONGEST_TERM) + 1)]
        prefixes = [range(0), *self._prefixes(line.start)]
        yield from (
            _Terms(prefix, start) for prefix, start in product(prefixes, starts) if self._count(start)
        )
        # After an `end`, a suffix would choose among ends and not among starts.
        if is_last and len(line) <= 4 * _LONGEST_TERM:
            for prefix, suffix in product(prefixes, self._suffixes(line.stop)):
                yield _Terms(prefix, line, suffix=suffix)

    def _closed(self, terms: _Terms, rest: range) -> _Terms:
        """With the shortest `end` that does not match early. One word might, in a formula or a note."""
        ends = [rest[-size:] for size in range(1, min(len(rest), _LONGEST_TERM) + 1)]
        ends = [end for end in ends if self._count(end) > 1] or ends[-1:]
        if not self._count(ends[-1]) and rest.start == terms.start.stop:  # only signs are left
            return terms._replace(start=range(terms.start.start, rest.stop))
        for suffix, end in product([range(0), *self._suffixes(rest.stop)], ends):
            phrase = self._phrase(range(end.start, (suffix or end).stop))
            if self._words.find(phrase, self._offsets[terms.start.stop]) == self._offsets[end.start]:
                return terms._replace(end=end, suffix=suffix)
        return terms._replace(end=ends[-1])

    def _line(self, first: int, most: int) -> range:
        limit = min(first + most, len(self._pieces))
        line = self._pieces[first].line
        return range(first, bisect_right(self._pieces, line, first, limit, key=lambda piece: piece.line))

    def _prefixes(self, at: int) -> list[range]:
        if not self._touches(at):
            return []
        firsts = range(at - 1, max(at - _LONGEST_CONTEXT, 0) - 1, -1)
        return [range(first, at) for first in firsts if self._pieces[first].line == self._pieces[at - 1].line]

    def _suffixes(self, at: int) -> list[range]:
        line = self._line(at, _LONGEST_CONTEXT) if self._touches(at) else range(0)
        return [line[:size] for size in range(1, len(line) + 1)]

    def _touches(self, at: int) -> bool:
        """Whether the page has only space between this piece and the one before."""
        return 0 < at < len(self._pieces) and self._pieces[at - 1].stretch == self._pieces[at].stretch

    def _phrase(self, term: range) -> str:
        return self._words[self._offsets[term.start] : self._offsets[term.stop] + 1]

    def _count(self, term: range) -> int:
        return self._phrase(term).count(" ") - 1

    def _encoded(self, term: range) -> str:
        """Letters of any script stay as they are: escaped, a Hangul syllable takes nine characters."""
        text = self._text[self._pieces[term[0]].start : self._pieces[term[-1]].end] if term else ""
        escaped = "".join(c if c.isalnum() else quote(c, safe="") for c in printable(text))
        return escaped.replace("-", "%2D").replace("~", "%7E")


_page = lru_cache(maxsize=16)(_Page)


def _spaced(text: str) -> str:
    return "".join(f" {key}" for key in keys(text))


def _pieces(text: str, seams: set[str]) -> Iterator[_Piece]:
    cuts = [at for pair, *gap in neighbours(text) if pair in seams or TYPESET in pair for at in gap]
    line = stretch = 0
    for start, end in zip([0, *cuts[1::2]], [*cuts[::2], len(text)], strict=True):
        # A word with a seam on each side is one that reading made or changed, such as a footnote's number.
        if TYPESET in text[start:end] or (start > 0 and end < len(text) and len(keys(text[start:end])) < 2):
            continue
        last = None
        for piece in _PIECE.finditer(text, start, end):
            if len(piece[0]) > _LONGEST_PIECE:
                last = None
                continue
            stretch += last is None
            line += last is None or text[last : piece.start()] not in ("", " ")
            yield _Piece(*piece.span(), line, stretch)
            last = piece.end()
