"""Which language a text is in."""

import re
from collections import Counter

from reread.graphs.text.sentences import URL

_SCRIPTS = {
    "ko": "[가-힣]",
    "ja": "[぀-ヿ]",
    "zh": "[㐀-鿿]",
    "ru": "[Ѐ-ӿ]",
    "ar": "[؀-ۿ]",
    "he": "[֐-׿]",
    "hi": "[ऀ-ॿ]",
    "th": "[฀-๿]",
    "el": "[Ͱ-Ͽ]",
}
_COMMONEST_WORDS = {
    "en": "the and of to is that with for are this was it",
    "de": "der und das ist nicht mit ein eine von den zu auf",
    "es": "el los las que y en del una por con para es",
    "fr": "le les des et est une dans que pour pas du sur",
    "it": "il che di è per una gli della non sono con del",
    "nl": "het een van en dat niet zijn op voor met ook wordt",
    "pt": "os que não uma com para em da dos é mais ao",
}
NAMES = {
    "ar": "Arabic", "de": "German", "el": "Greek", "en": "English", "es": "Spanish", "fr": "French",
    "he": "Hebrew", "hi": "Hindi", "id": "Indonesian", "it": "Italian", "ja": "Japanese", "ko": "Korean",
    "nl": "Dutch", "pl": "Polish", "pt": "Portuguese", "ru": "Russian", "sv": "Swedish", "th": "Thai",
    "tr": "Turkish", "uk": "Ukrainian", "vi": "Vietnamese", "zh": "Chinese",
}  # fmt: skip


def detect_language(text: str, default: str = "en") -> str:
    """The ISO 639-1 code of the text's language, or `default` where the text does not show it."""
    sample = URL.sub(" ", text[:20_000])
    letters = {code: len(re.findall(script, sample)) for code, script in _SCRIPTS.items()}
    if letters["ja"] * 10 > letters["zh"]:
        letters["ja"] += letters.pop("zh")
    script = max(letters, key=letters.__getitem__)
    # Technical Korean is full of English terms, so a minority of the letters is enough.
    if letters[script] * 5 > len(re.findall("[A-Za-z]", sample)):
        return "uk" if (script, default) == ("ru", "uk") else script
    words = Counter(re.findall(r"\w+", sample.lower()))
    hits = {code: sum(words[word] for word in common.split()) for code, common in _COMMONEST_WORDS.items()}
    best = max(hits, key=hits.__getitem__)
    if hits[best] >= max(2, 0.08 * words.total()):
        return best
    return "en" if default in _SCRIPTS and words else default
