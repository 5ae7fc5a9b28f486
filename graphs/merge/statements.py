"""The sentences of a post that can speak for it beside another post's."""

import re

from reread.graphs.summarizer.writers.focus import on_focus
from reread.graphs.summarizer.writers.quotes import Quote, rate_quotes
from reread.graphs.text import TEX
from reread.graphs.values import Article, Summary

# They say where something is to be found, or what the writer did before and hopes for.
_POINTS_ELSEWHERE = re.compile(
    r"""\b(?: (?:is|are|be)\ (?:\w+\ )?(?:available|found|hosted|implemented|published|downloaded)\b
            .*(?:\b(?:git(?:hub|lab)|repo(?:sitory)?|here|website)\b|\b[\w.-]{4,}/[\w.-]{4,}\W*$)
          | (?:my|our|this)\ (?:git(?:hub|lab)|repo(?:sitory)?)\b
          | (?:previous|last|earlier|next|future|another)\ (?:blog\ )?(?:post|article|part)s?\b|hopefully\b
          | ^links?\ to\b|(?:is|are)\ (?:shown|demonstrated|illustrated)\ in\b
          | (?:in|of)\ (?:the|this|my)\ series\b )
    | (?:깃허브|깃헙|github|저장소|링크|여기)\S*\ (?:\S+\ )?(?:확인|참고|참조|받을|볼\ 수)
    | (?:지난|이전|저번|다음)\ ?(?:글|포스[트팅]|파트|편|시간)|시리즈(?:를\ 번역|\ 초반)
    | ^한\ 예로|[지이][금제]까지|알아보았|살펴보았""",
    re.IGNORECASE | re.VERBOSE,
)


def statements(article: Article, focus: str) -> list[Quote]:
    """Those that can be read alone, best first. A formula cannot: its symbols are defined elsewhere."""
    quotes = on_focus(article, rate_quotes(article), focus) if focus else rate_quotes(article)
    sound = (
        q for q in quotes if q.stands_alone and not (TEX.search(q.text) or _POINTS_ELSEWHERE.search(q.text))
    )
    return sorted(sound, key=lambda quote: -quote.worth)


def pointers(summary: Summary) -> list[str]:
    """Its sentences that only point elsewhere, if it can spare them: the overview may take one more."""
    found = [claim.text for claim in summary.claims if _POINTS_ELSEWHERE.search(claim.text)]
    return found if len(found) < len(summary.claims) - 1 else []
