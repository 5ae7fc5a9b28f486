"""Which language a text is in."""

import re
from functools import cache
from typing import Any

from reread.graphs.text.sentences import URL

NAMES = {
    "ar": "Arabic", "de": "German", "el": "Greek", "en": "English", "es": "Spanish", "fr": "French",
    "he": "Hebrew", "hi": "Hindi", "id": "Indonesian", "it": "Italian", "ja": "Japanese", "ko": "Korean",
    "nl": "Dutch", "pl": "Polish", "pt": "Portuguese", "ru": "Russian", "sv": "Swedish", "th": "Thai",
    "tr": "Turkish", "uk": "Ukrainian", "vi": "Vietnamese", "zh": "Chinese",
}  # fmt: skip


_ENGLISH = frozenset("the and of to is that with for are this was it".split())  # noqa: SIM905
_LATIN = re.compile("[A-Za-zÀ-ɏḀ-ỿ]")
_SURE = 0.6


def detect_language(text: str, default: str = "en") -> str:
    """The ISO 639-1 code of the text's language, or `default` where the text does not show it."""
    sample = URL.sub(" ", text[:20_000])
    latin, others = _LATIN.findall(sample), [*filter(str.isalpha, _LATIN.sub("", sample))]
    words = re.findall(r"\w+", sample.lower())
    # Technical Korean is full of English terms, so a minority of the letters is enough; so in any script.
    if len(others) * 5 > len(latin):
        sample = _LATIN.sub("", sample)
        if 2 * len(re.findall("[가-힣]", sample)) > len(others):
            return "ko"
    elif words:
        # The identifier takes a second to load, which a text in plain English need not wait for.
        common = [word for word in words if word in _ENGLISH]
        if len(common) >= 0.12 * len(words) and "the" in common:
            return "en"
    language, probability = _identifier().classify(sample)
    return str(language) if probability >= _SURE else default


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def language_name(code: str) -> str:
    return NAMES.get(code, code)
