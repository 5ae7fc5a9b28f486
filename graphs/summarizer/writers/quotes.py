"""Which of a post's sentences are worth quoting, and which of them makes its point."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from reread.graphs.summarizer.writers.boilerplate import boilerplate_blocks, is_boilerplate
from reread.graphs.summarizer.writers.standalone import is_statement, leans_back, stands_alone
from reread.graphs.text import TEX, count_words, sentence_bounds, terms
from reread.graphs.values import Article, Block, Span

_FLAGS = re.IGNORECASE | re.VERBOSE
_CONCLUDES = re.compile(
    r"""\b(?: turn(?:s|ed)\ out|(?:results?|study|experiments?|data)\ (?:show|suggest|found)\w*
        | (?:we|I)\ (?:show|propose|present|(?:find|found)\ that|introduce|argue|conclude
            |recommend|demonstrate)
        | in\ (?:short|summary|conclusion)|(?:key|main)\ (?:idea|insight|finding|point|lesson)|tl;?dr
        | (?:bottom\ line|takeaway|lesson)\ is|(?:excited|happy|pleased)\ to\ (?:announce|introduce|share)
      )\b
    | 결론(?:부터|은)|요약하[자면]|정리하[자면]|핵심은|(?:권|추천)(?:합니다|한다)""",
    _FLAGS,
)
_ANNOUNCES = re.compile(
    r"""\b(?:this|our)\ (?:blog\ ?)?(?:post|article|paper|work|study|guide|tutorial)\b
    | (?:이|이번|본)\ ?(?:글|포스[트팅])""",
    _FLAGS,
)
# Talk of the reader, of the writer's day or of what comes next draws people in and tells them nothing.
_CHATS = re.compile(
    r"""^(?:if|in\ case|whether|as|when)\ you|^(?:imagine|have\ you|ever)\b
    | ^for\ (?:\w+\ ){0,3}(?:years|decades?)
    | \b(?: you(?:['’]re|['’]ve|\ have|\ are|\ may|\ might)?\ (?:probably|likely|ever|wonder\w*|heard)
        | (?:we|I)(?:['’]ll|\ will|\ are\ going\ to)|chances\ are|than\ ever|in\ today['’]s|these\ days )\b|!$
    | \b(?:is|are)\ (?:essential|crucial|vital|important)\ for\ (?:any|every)|마련이
    | ^(?:요즘|오늘|어제|어저께|얼마\ 전|지난\ ?번|작년)|[보하]겠[습다]|보려고?\ [한합]|것\ 같[다습]""",
    _FLAGS,
)
_AMOUNT = re.compile(
    r"""[$€£]\d|\d\ ?(?:[%배초분건]|퍼센트
        | (?:[x×](?!\ ?\d)|ms|[kmgt]b|percent|times|points?|[mb]illion
            |(?:milli)?seconds?|minutes?|hours?)(?![a-z]))""",
    _FLAGS,
)
_OUTCOME = re.compile(
    r"""\b(?: cuts?|fell|drop(?:s|ped)?|rose|grew|(?:reduc|improv|increas|decreas|achiev|sav)(?:e[ds]?|ing)
        | (?:recover|reach|stay)(?:e?s|ed)?|outperform\w*|beats?
        | faster|slower|smaller|fewer|cheaper|lower|higher|speed-?up )\b
    | 줄[었어였]|떨어[졌져]|늘[었어]|감소|증가|단축|향상|개선|빨라|빠르""",
    _FLAGS,
)
_COPULA = re.compile(
    r"""\b(?:(?:is|are)\ (?:an?|the|defined)|refers?\ to|means)\b
    | (?:[이입]니?다|말[한합]니?다|(?:의미|뜻)[한합]니?다)\W*$""",
    _FLAGS,
)
_CLOSING = re.compile(
    r"(?i)conclu|summary|takeaway|tl;?dr|abstract|bottom line|verdict|결론|정리|요약|마치며|마무리"
)


@dataclass(frozen=True)
class _Sentence:
    text: str
    span: Span
    block: Block
    headings: tuple[Block, ...]
    """Those it stands under, the nearest last."""
    since_heading: int

    @property
    def heading(self) -> str:
        return self.headings[-1].text if self.headings else ""


@dataclass(frozen=True)
class Quote:
    text: str
    span: Span
    place: int
    """Its position in the list of the post's quotes."""
    headings: str
    words: int
    terms: frozenset[str]
    worth: float
    thesis: float
    """How well it would serve as the TL;DR."""
    is_result: bool
    is_signpost: bool
    """Whether it speaks of the post, and states no finding."""
    stands_alone: bool
    needs: tuple[int, ...] | None
    """The places of the quotes that must come with it. None if no company would make it clear."""


def rate_quotes(article: Article) -> list[Quote]:
    """Every sentence of the body but boilerplate, by how central its words are, its place and its kind."""
    found = [(s, bag) for s in _sentences(article) if (bag := frozenset(terms(TEX.sub(" ", s.text))))]
    spread = Counter(term for _, bag in found for term in bag)
    title = set(terms(article.title)) & spread.keys()
    weights = {term: math.log(count + 1) * (1.6 if term in title else 1) for term, count in spread.items()}
    quotes: list[Quote] = []
    definitions: dict[str, int] = {}
    for place, (sentence, bag) in enumerate(found):
        text, section = sentence.text, sentence.headings[-1].id if sentence.headings else ""
        central = math.fsum(weights[term] for term in bag) / (len(bag) + 4) ** 0.6
        quote = Quote(
            text=text,
            span=sentence.span,
            place=place,
            headings=" ".join(block.text for block in sentence.headings),
            words=count_words(text),
            terms=bag,
            worth=central * _standing(sentence, place),
            thesis=math.sqrt(central) * _standing_as_thesis(sentence, place, title),
            is_result=_is_result(text),
            is_signpost=bool(_ANNOUNCES.search(text)) and not (_CONCLUDES.search(text) or _is_result(text)),
            stands_alone=stands_alone(text),
            needs=_needs(sentence, quotes, definitions.get(section)),
        )
        quotes.append(quote)
        if quote.stands_alone and _defines_heading(sentence):
            definitions.setdefault(section, place)
    return quotes


def _standing(sentence: _Sentence, place: int) -> float:
    text = sentence.text
    return (
        (1 + 1.0 / (1 + place / 4))
        * (1 + 0.25 / (1 + sentence.since_heading))
        * (0.85 if leans_back(text) else 1)
        * (1.1 if sentence.span.start == 0 else 1)
        * (1.25 if _CLOSING.search(sentence.heading) else 1)
        * (2 if _CONCLUDES.search(text) else 1.7 if _ANNOUNCES.search(text) else _tone(text))
        * (1.5 if _is_result(text) else 1.15 if _defines_heading(sentence) else 1)
        * (1 if sentence.block.kind == "paragraph" else 0.8)
    )


def _standing_as_thesis(sentence: _Sentence, place: int, title: set[str]) -> float:
    """A post makes its point at either end, in the words of its title, and often says that it does."""
    text, words = sentence.text, count_words(sentence.text)
    echoed = title.intersection(terms(text))
    return (
        max(1 + 2 / (1 + place / 4), 1.8 if _CLOSING.search(sentence.heading) else 1)
        * (1 + 0.8 * len(echoed) / max(2, len(title)))
        * (2.5 if _CONCLUDES.search(text) else 0.85 if _ANNOUNCES.search(text) else _tone(text))
        * (1.4 if _is_result(text) or _defines_title(text, title) else 1)
        * (1.5 if _is_result(text) and any(map(str.isdigit, echoed)) else 1)
        * (1 if sentence.block.kind == "paragraph" else 0.8)
        * min(1, 35 / max(1, words), words / 10)
    )


def _tone(text: str) -> float:
    return 0.7 if _CHATS.search(text) else 1


def _sentences(article: Article) -> Iterator[_Sentence]:
    boilerplate = boilerplate_blocks(article)
    headings: tuple[Block, ...] = ()
    since_heading = 0
    for block in article.body:
        if block.kind == "heading":
            headings, since_heading = (*(h for h in headings if h.level < block.level), block), 0
        elif block.is_prose and block.id not in boilerplate:
            for start, end in sentence_bounds(block.text):
                if not is_boilerplate(text := block.text[start:end]):
                    span = Span(block=block.id, start=start, end=end)
                    yield _Sentence(text, span, block, headings, since_heading)
                    since_heading += 1


def _needs(sentence: _Sentence, earlier: list[Quote], definition: int | None) -> tuple[int, ...] | None:
    """The sentence that it leans on, and the one that says what its section is about."""
    if not is_statement(sentence.text):
        return None
    places = () if definition is None else (definition,)
    if not leans_back(sentence.text):
        return places
    preceding = sentence.block.text[: sentence.span.start].rstrip()
    if earlier and (before := earlier[-1]).stands_alone and preceding.endswith(before.text):
        return tuple({*places, before.place})
    return None


def _is_result(text: str) -> bool:
    """Whether it says what changed, and by how much."""
    return bool(_AMOUNT.search(text) and _OUTCOME.search(text))


def _defines_heading(sentence: _Sentence) -> bool:
    """Whether it opens its section by saying what the heading's term is or does."""
    named = [term for term in terms(sentence.heading) if not term.isdigit()]
    opening = terms(sentence.text)[: len(named)]
    is_early = sentence.since_heading < (3 if _COPULA.search(sentence.text) else 1)
    return bool(named) and opening == named and is_early and not _CHATS.search(sentence.text)


def _defines_title(text: str, title: set[str]) -> bool:
    """Whether it says what something in the title is."""
    subject = re.match(r"(.{2,60}?)(?: is | are | refers | means |[은는란] )", text)
    named = set(terms(re.sub(r"\(.*?\)", "", subject[1]))) if subject else set()
    return bool(named and named <= title and _COPULA.search(text))
