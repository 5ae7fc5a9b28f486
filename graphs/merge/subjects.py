"""What posts have in common as far as code can tell: their vocabulary, and the phrases they dwell on."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from reread.graphs.text import TEX, URL, terms
from reread.graphs.values import Article

Phrase = tuple[tuple[str, ...], ...]
"""The terms of each of a few adjacent words, so that every form of the words is the same phrase."""

_WORD_OR_BREAK = re.compile(r"[^\W\d_][\w'’-]*|[^\w\s]|\d+|\n")
# A word is taken for a noun if it is often seen between an article and a break, or before a particle.
_NOUN = re.compile(
    r"(?i)\b(?:an?|the|your|our|their) (?:[a-z-]+ ){0,2}?([a-z-]+)"
    r"(?=[.,;:]| (?:of|is|are|in|for|and|with)\b)|\b(\w{2,})[을를의]\s"
)
_VAGUE = frozenset(
    terms(
        """good best better new first last next many every one two three top right way thing time lot use make
        get need want know take keep start help work find look go see try set put give stay say said like well
        even also never always without consider learn understand example introduction conclusion summary
        overview tip step guide part post article blog question important different key basic
        people day week month year monday tuesday wednesday thursday friday saturday sunday
        사용 경우 방법 소개 정리 결론 예제 이해 다음 우리 하나
        내용 포스트 번역 모든 모두"""
    )
)
_COMMONEST, _IN_COMMON = 30, 5  # terms of a post, and how many of them posts on one subject share


class Subjects:
    def __init__(self, articles: Sequence[Article]) -> None:
        self._forms: dict[Phrase, Counter[str]] = defaultdict(Counter)
        self._nouns: Counter[str] = Counter()
        headed: set[Phrase] = set()
        mentions: dict[Phrase, list[int]] = defaultdict(list)
        self._vocabularies = [_vocabulary(article) for article in articles]
        for article in articles:
            counts: Counter[Phrase] = Counter()
            for block in (block for block in article.body if not block.is_material):
                self._nouns.update((found[1] or found[2]).lower() for found in _NOUN.finditer(block.text))
                for phrase, form in _phrases(block.text):
                    self._forms[phrase][form] += 1
                    counts[phrase] += 1
                    headed.update([phrase] if block.kind == "heading" else [])
            for phrase, count in counts.items():
                mentions[phrase].append(count)
        nouns = Counter(tuple(terms(noun)) for noun in self._nouns.elements())

        def is_subject(phrase: Phrase, counts: list[int]) -> bool:
            """Words that recur together are a term. One word alone must be dwelt on, and in a heading."""
            if len(counts) < 2 or nouns[phrase[-1]] * 8 < sum(counts):
                return False
            return sum(counts) >= 4 if phrase[1:] else phrase in headed and sorted(counts)[-2] >= 4

        self._shared = {phrase for phrase, counts in mentions.items() if is_subject(phrase, counts)}

    def of(self, text: str) -> set[Phrase]:
        return self._shared.intersection(phrase for phrase, _ in _phrases(text))

    def are_akin(self, first: int, second: int) -> bool:
        """Whether two posts are on one subject. In others, a "model" or a "branch" is not the same thing."""
        return first != second and len(self._vocabularies[first] & self._vocabularies[second]) >= _IN_COMMON

    def shared_by(self, texts: list[str]) -> str:
        """A heading for the narrowest subject that all the texts name, if there is one."""
        common = sorted(set.intersection(*map(self.of, texts)))
        phrase = max(common, key=lambda one: (len(one), -self._forms[one].total()), default=None)
        return self._heading(phrase, texts) if phrase else ""

    def _heading(self, phrase: Phrase, texts: list[str]) -> str:
        """The longest form that all the texts share: "version control system" for "control system"."""
        common = set.intersection(*({found for found, _ in _phrases(text)} for text in texts))
        longest = max(sorted(p for p in common if set(p) >= set(phrase) and p in self._forms), key=len)
        forms = [form for form, _ in self._forms[longest].most_common()]
        form = max(forms, key=lambda form: self._nouns[form.split()[-1].lower()])
        if re.fullmatch("[가-힣]+", ending := longest[-1][-1]):  # a heading drops the particle after its noun
            form = form[: form.rindex(ending) + len(ending)]
        return form if form[:2] != form[:2].lower() else form[0].upper() + form[1:]


def _vocabulary(article: Article) -> set[str]:
    words = (term for block in article.body if block.is_prose for term in terms(block.text))
    telling = Counter(term for term in words if len(term) > 1 and term not in _VAGUE and not term.isdigit())
    return {term for term, _ in telling.most_common(_COMMONEST)}


def _phrases(text: str) -> Iterator[tuple[Phrase, str]]:
    """Each run of up to three telling words, with its wording."""
    run: list[tuple[tuple[str, ...], str]] = []
    for word in _WORD_OR_BREAK.findall(URL.sub(".", TEX.sub(".", text))):
        stems = tuple(terms(word))
        is_telling = len(word) > 1 and not re.search(r"^\d|['’]", word) and not _VAGUE.issuperset(stems)
        run = [*run[-2:], (stems, word)] if is_telling else []
        for start in range(len(run)):
            yield tuple(stems for stems, _ in run[start:]), " ".join(word for _, word in run[start:])
