"""Which language a text is in."""

import re
import sys
import threading
from collections.abc import Iterable
from functools import cache
from typing import Any

from reread.graphs.text.sentences import URL

NAMES = {
    "ar": "Arabic", "de": "German", "el": "Greek", "en": "English", "es": "Spanish", "fr": "French",
    "he": "Hebrew", "hi": "Hindi", "id": "Indonesian", "it": "Italian", "ja": "Japanese", "ko": "Korean",
    "nl": "Dutch", "pl": "Polish", "pt": "Portuguese", "ru": "Russian", "sv": "Swedish", "th": "Thai",
    "tr": "Turkish", "uk": "Ukrainian", "vi": "Vietnamese", "zh": "Chinese",
}  # fmt: skip

_NOT_LATIN = ("ar", "el", "he", "hi", "ja", "ko", "ru", "th", "uk", "zh")
_LATIN = re.compile("[A-Za-zÀ-ɏḀ-ỿ]")
_ONLY_ENGLISH = re.compile(
    r"(?i)\b(?:th(?:e|at|is|ey)|and|with|from|it|you|wh(?:at|ich|o|en|ere|y)|how|did)\b"
)
_unhiding = threading.Lock()


def detect_language(text: str, default: str = "en") -> str:
    """The ISO 639-1 code of the text's language, or `default` where the text does not show it.

    The identifier takes a second to load, which plain English and Korean need not wait for.
    """
    sample = URL.sub(" ", text[:20_000])
    rest, latin = _LATIN.subn("", sample)
    others = "".join(filter(str.isalpha, rest))
    # Technical Korean is full of English terms, so a minority of the letters is enough; so in any script.
    if len(others) * 5 > latin:
        is_korean = 2 * len(re.findall("[가-힣]", others)) > len(others)
        return "ko" if is_korean else str(_identifier().classify(rest)[0])
    if not (words := len(re.findall(r"[^\W\d]+", sample))):
        return default
    if len(_ONLY_ENGLISH.findall(sample)) >= 0.07 * words:
        return "en"
    language, probability = _identifier().classify(sample) if words > 4 else ("", 0)
    # A few words without accents, such as a list of ingredients, pass for many a language.
    is_sure = probability >= (0.95 if words < 20 and sample.isascii() else 0.6)
    return str(language) if is_sure else "en" if default in _NOT_LATIN else default


@cache
def _identifier() -> Any:
    with _unhiding:
        if sys.modules.get("py3langid") is None:  # the command hides it from other libraries
            sys.modules.pop("py3langid", None)
        from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages([code for code in identifier.nb_classes if len(code) == 2])
    return identifier


def joint_language(languages: Iterable[str], checked: str) -> str:
    """That of several texts taken as one, to check sentences in the language `checked` against.

    The rules that compare wording would refuse a true translation, so one foreign text sets them aside.
    """
    return next((language for language in languages if language != checked), checked)


def language_name(code: str) -> str:
    return NAMES.get(code, f"the language whose ISO 639-1 code is {code}")
