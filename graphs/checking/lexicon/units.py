"""The words that numbers come with: number words, scales, units and months."""

import re
from collections.abc import Iterable
from typing import NamedTuple


class Unit(NamedTuple):
    dimension: str
    size: float = 1


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of `words` that fits. A Latin word must end there; a Korean one need not."""
    ordered = sorted(words, key=lambda word: (-len(word), word))
    escaped = (re.escape(word).replace("_", "[ ]") for word in ordered)
    return rf"(?:{'|'.join(escaped)})(?!(?<=[a-zа-я])[a-zà-ÿа-я])"


def _numbered(words: str, first: int = 1, step: int = 1) -> dict[str, int]:
    return {word: first + step * n for n, group in enumerate(words.split()) for word in group.split("/")}


ONES = _numbered(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen",
    first=0,
)
TENS = _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
ORDINALS = _numbered(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
KOREAN_ONES = _numbered("한/하나/첫 두/둘 세/셋/석 네/넷 다섯 여섯 일곱 여덟 아홉")
KOREAN_TENS = _numbered("열 스물/스무 서른 마흔 쉰", 10, 10)
KOREAN_DIGITS = _numbered("일 이 삼 사 오 육 칠 팔 구")
COUNTERS = "개 가지 명 번 째 곳 대 장 권 줄 건 회 살 차례 단계 종류 군데 마리 사람".split()  # noqa: SIM905
MONTHS = _numbered(
    "january/jan february/feb march/mar april/apr may june/jun july/jul august/aug september/sept/sep "
    "october/oct november/nov december/dec"
)

SCALES = {
    word: size
    for size, words in {
        10: "십",
        12: "dozen",
        100: "hundred 백 百",
        10**3: "thousand k 천 千 tausend mil mille тыс",
        10**4: "만 万 萬",
        10**6: "million millions m mn mio millionen millones milhões milioni miljoen млн",
        10**8: "억 億 亿",
        10**9: "billion b bn mrd milliarde milliarden milliard milliards bilhões miliardi miljard млрд",
        10**12: "trillion t tn 조 兆",
    }.items()
    for word in words.split()
}

_DAY, _YEAR = 86_400, 31_536_000
_SIZES: dict[str, dict[float, str]] = {
    "share": {1: "% ％ percent per_cent percentage pct 퍼센트 パーセント prozent"},
    "factor": {1: "x × times fold 배 倍"},
    "time": {
        1e-9: "ns nanosecond nanoseconds 나노초",
        1e-6: "μs µs microsecond microseconds 마이크로초",
        1e-3: "ms millisecond milliseconds 밀리초",
        1: "s sec secs second seconds 초 秒",
        60: "min mins minute minutes 분",
        3600: "h hr hrs hour hours 시간 時間 小时",
        _DAY: "day days 일",
        7 * _DAY: "week weeks 주",
        _YEAR / 12: "month months 개월 달",
        _YEAR: "year years 년 年",
        10 * _YEAR: "decade decades",
    },
    "data": {
        1: "byte bytes 바이트",
        1e3: "kb kib kilobyte kilobytes 킬로바이트",
        1e6: "mb mib megabyte megabytes 메가바이트",
        1e9: "gb gib gigabyte gigabytes 기가바이트",
        1e12: "tb tib terabyte terabytes 테라바이트",
    },
    "length": {
        1e-3: "mm millimeter millimeters millimetres 밀리미터",
        1e-2: "cm centimeter centimeters centimetres 센티미터",
        0.0254: "inch inches 인치",
        0.3048: "ft foot feet 피트",
        1: "meter meters metre metres 미터",
        1e3: "km kilometer kilometers kilometre kilometres 킬로미터",
        1609.344: "mile miles 마일",
    },
    "mass": {1e-3: "mg", 1: "gram grams 그램", 1e3: "kg kilogram kilograms 킬로그램"},
    "power": {1: "watt watts 와트", 1e3: "kw 킬로와트", 1e6: "mw 메가와트", 1e9: "gw 기가와트"},
    "frequency": {1: "hz", 1e3: "khz", 1e6: "mhz", 1e9: "ghz"},
    "dollar": {1: "$ usd dollar dollars 달러 ドル 美元", 0.01: "cent cents 센트"},
    "euro": {1: "€ eur euro euros 유로"},
    "pound": {1: "£ gbp pound pounds lb lbs 파운드"},
    "won": {1: "₩ krw 원"},
}
UNITS = {
    word: Unit(dimension, size)
    for dimension, sizes in _SIZES.items()
    for size, words in sizes.items()
    for word in words.split()
}
MONTH = Unit("month")

# Words that state a value without a numeral. They are too often idioms to be held against a summary.
IMPLIED = {
    word: (value, UNITS.get(unit))
    for (value, unit), words in {
        (1, ""): "single once 단일",
        (2, ""): "both pair couple twice dual 양쪽",
        (2, "x"): "double doubled doubles doubling",
        (3, "x"): "triple tripled triples tripling",
        (4, "x"): "quadruple quadrupled",
        (50, "%"): "half halve halved halves halving 절반",
        (25, "%"): "quarter",
        (100 / 3, "%"): "a_third one-third",
        (200 / 3, "%"): "two_thirds two-thirds",
        (75, "%"): "three_quarters three-quarters",
        (1, "hour"): "hourly",
        (1, "day"): "daily 하루 매일",
        (2, "day"): "이틀",
        (3, "day"): "사흘",
        (4, "day"): "나흘",
        (10, "day"): "열흘",
        (15, "day"): "보름",
        (1, "week"): "weekly 일주일 매주",
        (2, "week"): "fortnight",
        (1, "month"): "monthly 매달",
        (6, "month"): "반년",
        (1, "year"): "yearly annual annually 매년",
        (100, "year"): "century",
    }.items()
    for word in words.split()
}
