"""Themes without a model: the phrases that several posts dwell on, and the sentences that use them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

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


class Subjects:
    def __init__(self, articles: Sequence[Article]) -> None:
        self._forms: dict[Phrase, Counter[str]] = defaultdict(Counter)
        self._nouns: Counter[str] = Counter()
        headed: set[Phrase] = set()
        mentions: dict[Phrase, list[int]] = defaultdict(list)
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

    def group(self, texts: Mapping[int, str], posts: Mapping[int, set[int]]) -> dict[str, list[int]]:
        """Headings for those of `texts` that share a subject with another post's. Each goes under one."""
        users: dict[Phrase, set[int]] = defaultdict(set)
        for key, text in texts.items():
            for phrase in self.of(text):
                users[phrase].add(key)
        # What nearly every sentence mentions is the subject of the digest, and not a theme within it.
        left = {phrase: keys for phrase, keys in sorted(users.items()) if len(keys) <= max(4, len(texts) / 3)}

        def voices(phrase: Phrase) -> int:
            return len(set().union(*(posts[key] for key in left[phrase])))

        groups = {}
        # One word in common can be chance, so it takes three sentences where a longer phrase takes two.
        while usable := [p for p, keys in left.items() if len(keys) >= (2 if p[1:] else 3) and voices(p) > 1]:
            best = max(usable, key=lambda phrase: (min(len(left[phrase]), 5) + voices(phrase)) * len(phrase))
            taken = left[best]
            groups[self._heading(best, [texts[key] for key in taken])] = sorted(taken)
            left = {phrase: keys - taken for phrase, keys in left.items()}
        return groups

    def _heading(self, phrase: Phrase, texts: list[str]) -> str:
        """The longest form that all the texts share: "version control system" for "control system"."""
        common = set.intersection(*({found for found, _ in _phrases(text)} for text in texts))
        longest = max(sorted(p for p in common if set(p) >= set(phrase) and p in self._forms), key=len)
        forms = [form for form, _ in self._forms[longest].most_common()]
        form = max(forms, key=lambda form: self._nouns[form.split()[-1].lower()])
        if re.fullmatch("[가-힣]+", ending := longest[-1][-1]):  # a heading drops the particle after its noun
            form = form[: form.rindex(ending) + len(ending)]
        return form if form[:2] != form[:2].lower() else form[0].upper() + form[1:]


def _phrases(text: str) -> Iterator[tuple[Phrase, str]]:
    """Each run of up to three telling words, with its wording."""
    run: list[tuple[tuple[str, ...], str]] = []
    for word in _WORD_OR_BREAK.findall(URL.sub(".", TEX.sub(".", text))):
        stems = tuple(terms(word))
        is_telling = len(word) > 1 and not re.search(r"^\d|['’]", word) and not _VAGUE.issuperset(stems)
        run = [*run[-2:], (stems, word)] if is_telling else []
        for start in range(len(run)):
            yield tuple(stems for stems, _ in run[start:]), " ".join(word for _, word in run[start:])
