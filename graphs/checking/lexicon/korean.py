"""Names in Korean, which has no capitals to mark them and writes foreign ones by their sound."""

import re
import unicodedata

_SURNAME = "[김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허유남심노하곽성차주우구민]"
_TITLE = "교수|박사|대표|회장|사장|장관|의원|기자|대통령|씨"
_NAME = re.compile(
    rf"""(?<![가-힣])(?:
        {_SURNAME}[가-힣][^\W은는이가을를의에와과로도한된던인\x00-\x7f](?=\ (?:{_TITLE})(?!적))
        |[가-힣]{{2,6}}(?:전자|대학교|텔레콤)
        |(?:구글|네이버|카카오|삼성|애플|아마존|마이크로소프트|페이스북|넷플릭스|엔비디아|테슬라|인텔|오라클|쿠팡|우버
            |스탠퍼드|스탠포드|하버드|가트너|미국|중국|일본|영국|독일|프랑스|러시아)
            (?=[은는이가을를의에와과로도만처보]|[^가-힣]|$)
    )""",
    re.VERBOSE,
)
_LATIN_SOUNDS = [
    ("ph|[bfpv]", "P"), ("ch|[jz]|g(?=[ei])", "J"), ("x", "KS"), ("c(?=[eiy])|sh|s", "S"), ("[cgkq]", "K"),
    ("[dt]", "T"), ("r(?![aeiouy])", ""), ("[lr]", "L"), ("m", "M"), ("n", "N"),
]  # fmt: skip
_HANGUL_SOUNDS = [
    ("[ᄇᄈᄑᆸ]", "P"), ("[ᄌᄍᄎ]", "J"), ("[ᄉᄊ]", "S"), ("[ᄀᄁᄏᆨ]", "K"), ("[ᄃᄄᄐᆺ]", "T"),
    ("[ᄅᆯ]", "L"), ("[ᄆᆷ]", "M"), ("[ᄂᆫ]", "N"), ("ᆼ", "NK"),
]  # fmt: skip
_PARTICLE = re.compile(r"(?<=..)(?:에서|으로|[은는이가을를의에와과로도만])$")


def hangul_names(text: str) -> list[str]:
    """Those that can be told from other nouns: people with a title, firms by their ending, famous names."""
    return _NAME.findall(text)


def sounds_alike(name: str, text: str) -> str | None:
    """A word of `text` in the other script with the consonants of `name`: 안드로이드 for Android."""
    sound = _consonants(name)
    for word in re.findall("[가-힣]{2,}" if name.isascii() else "[A-Za-z]{3,}", text):
        for form in (_PARTICLE.sub("", word), word):
            if len(sound) > 1 and _consonants(form) == sound:
                return form
    return None


def _consonants(word: str) -> str:
    sounds = unicodedata.normalize("NFD", word.lower())
    for letters, sound in _LATIN_SOUNDS if word.isascii() else _HANGUL_SOUNDS:
        sounds = re.sub(letters, sound, sounds)
    return re.sub(r"(.)\1+", r"\1", re.sub("[^A-Z]", "", sounds))
