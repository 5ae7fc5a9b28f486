"""Sentences with their links. Code writes every link, from the article; a model's text never makes one."""

import re

from reread.graphs.text import CODE, TEX, URL, count_words, destination, one_line, terms
from reread.graphs.values import Article, Block, Claim, Span
from reread.render.emphasis import emphasized, escape_runs, with_bold
from reread.render.fragments import passage_url
from reread.render.text import escape
from reread.render.wording import labels

_MOST_SOURCES = 3
_GENERIC = frozenset(
    terms("link post article blog paper page site website previous last read 여기 링크 참고 문서")
)
_VERBATIM = f"{CODE.pattern}|{TEX.pattern}"
# A whole name: not the "Llama 3" of "Llama 3.1" or the "BERT" of "Sentence-BERT".
_STARTS, _ENDS = r"(?<![A-Za-z0-9_])(?<![A-Za-z0-9][.,/-])", r"(?![.,/-]?[A-Za-z0-9_])"


class Citations:
    """The citations of one document. Footnotes are numbered as they are first used."""

    def __init__(self, language: str, enabled: bool = True) -> None:
        self._say, self._enabled = labels(language), enabled
        self._notes: dict[str, int] = {}
        self._linked: set[str] = set()

    def sentence(self, claim: Claim, article: Article, quotation_marks: bool = False) -> str:
        """The claim as Markdown, marked if it is in doubt, and followed by its citation."""
        text = self._set(claim.text, claim, article)
        return (f"“{text}”" if quotation_marks and claim.quoted else text) + self._verdict(claim, article)

    def cells(self, row: Claim, article: Article) -> list[str]:
        """As `sentence`, for a row of a table."""
        *first, last = [self._set(cell, row, article) for cell in row.cells]
        return [*first, last + self._verdict(row, article)]

    def _set(self, text: str, claim: Claim, article: Article) -> str:
        blocks = [article.by_id[block] for block in claim.evidence if block in article.by_id]
        runs = [_with_code(run, blocks) for run in with_bold(one_line(text), claim.bold)]
        return emphasized(self._with_links(escape_runs(runs), blocks))

    def _verdict(self, claim: Claim, article: Article) -> str:
        is_doubted = claim.verdict != "supported" and not claim.is_unjudged
        return f" *({self._say['doubtful']})*" * is_doubted + self.mark(claim, article)

    def mark(self, claim: Claim, article: Article) -> str:
        # Two passages on one page of a PDF have one link.
        marks = dict.fromkeys(self.cite(claim, article, span) for span in linked_spans(claim, article))
        return "".join(mark.lstrip() if at else mark for at, mark in enumerate(marks))

    def cite(self, claim: Claim, article: Article, span: Span) -> str:
        """A small link to the passage, or a footnote that quotes it when its source is not on the web."""
        if not self._enabled:
            return ""
        if url := passage_url(article, span):
            return f" [↗]({url})"
        # A footnote need only let the reader find the passage, and a quotation shows the rest itself.
        note = f"“{escape(_opening(article.text_of(span), 6 if claim.quoted else 12))}”"
        if page := article.by_id[span.block].page:
            note += f" ({self._say['page'].format(page=page)})"
        return f"[^{self._notes.setdefault(note, len(self._notes) + 1)}]"

    def definitions(self) -> str:
        """The footnotes, which go at the end of the document."""
        return "\n".join(f"[^{number}]: {note}" for note, number in self._notes.items())

    def _with_links(self, markdown: str, blocks: list[Block]) -> str:
        """Where the sentence names a link of its passage, such as a paper or a repository, link it, once."""
        for link in (link for block in blocks for link in block.links):
            target = destination(link.url)
            if not target or target in self._linked or not _is_name(link.text):
                continue
            anchor = re.escape(escape(link.text))
            taken = rf"\[[^\]]*\]\([^)]*\)|{_VERBATIM}"
            pattern = rf"(?P<name>`{anchor}`|(?<![\\!]){_STARTS}{anchor}{_ENDS})|{taken}"
            if found := next((m for m in re.finditer(pattern, markdown, re.IGNORECASE) if m["name"]), None):
                markdown = f"{markdown[: found.start()]}[{found[0]}]({target}){markdown[found.end() :]}"
                self._linked.add(target)
        return markdown


def linked_spans(claim: Claim, article: Article) -> list[Span]:
    """The claim's best sources, in the post's order."""
    places = list(article.by_id)
    best = _sources(claim.spans, article)[:_MOST_SOURCES]
    return sorted(best, key=lambda span: (places.index(span.block), span.start))


def _sources(spans: list[Span], article: Article) -> list[Span]:
    """`spans` with consecutive sentences joined, each in the place of its best one."""
    joined: list[tuple[int, Span]] = []
    for rank, span in sorted(enumerate(spans), key=lambda each: (each[1].block, each[1].start)):
        if joined and joined[-1][1].block == span.block:
            best, last = joined[-1]
            if not article.by_id[span.block].text[last.end : span.start].strip():
                joined[-1] = min(best, rank), last.but(end=max(last.end, span.end))
                continue
        joined.append((rank, span))
    return [span for _, span in sorted(joined, key=lambda each: each[0])]


def _is_name(anchor: str) -> bool:
    """Whether a link's text names its target, as "here", "this post" and "[3]" do not."""
    says_something = any(not term.isdigit() for term in set(terms(anchor)) - _GENERIC)
    return len(anchor) > 2 and says_something and not URL.search(anchor)


def _with_code(text: str, blocks: list[Block]) -> str:
    """`text` with backticks around what its passage sets as code, unless that could be an ordinary word."""
    spans = [span[1:-1] for block in blocks if block.is_prose for span in CODE.findall(block.markdown)]
    plain = " ".join(block.text for block in blocks)
    code = {s for s in spans if len(s) > 1 and (not s.isalpha() or plain.count(s) == spans.count(s))}
    if not code:
        return text
    names = "|".join(map(re.escape, sorted(code, key=lambda span: (-len(span), span))))
    pattern = rf"{_VERBATIM}|{_STARTS}(?P<name>{names}){_ENDS}"
    return re.sub(pattern, lambda found: f"`{found[0]}`" if found["name"] else found[0], text)


def _opening(text: str, words: int) -> str:
    if count_words(text) <= words + 2:
        return text
    opening = " ".join(text.split()[:words])[: 12 * words]
    return (opening.rpartition("$")[0] if TEX.search(text) and opening.count("$") % 2 else opening) + "…"
