"""Numbers, dates and versions as values, so that equal ones match however they are written."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple

from reread.graphs.checking.lexicon import units
from reread.graphs.checking.lexicon.units import MONTH, SCALES, UNITS, Unit, any_of

Hedge = Literal["", "about", "over", "under"]


class Reading(NamedTuple):
    value: float
    unit: Unit | None = None
    step: float = 0
    """The place of the last digit written: 100 for 1.2k."""


@dataclass(frozen=True)
class Figure:
    text: str
    start: int
    end: int
    readings: tuple[Reading, ...]
    """Several where the text is ambiguous: 5m is five million, five metres or five minutes."""
    digits: str = ""
    hedge: Hedge = ""
    is_version: bool = False
    is_implied: bool = False
    """Whether it is a word like "half" or "one", which can back a figure but does not claim one."""
    is_in_range: bool = False
    """Whether its last reading has the scale and unit of the figure after it."""

    @property
    def unit(self) -> Unit | None:
        return self.readings[0].unit

    @property
    def count(self) -> int | None:
        """Its value, if it is small and bare enough to be a count of things listed."""
        value = self.readings[0].value
        is_bare = not (self.unit or self.is_version)
        return int(value) if value == 1 or (is_bare and value <= 20 and value % 1 == 0) else None

    def equals(self, other: "Figure") -> bool:
        """Whether `other`, in the post, has this value. A bare number agrees with any unit."""
        if self.is_version:
            return f"{other.digits}.0.".startswith(f"{self.digits}.") or self.digits == f"{other.digits}.0.0"
        return any(
            math.isclose(mine.value, theirs, rel_tol=1e-14) for mine, theirs in self._comparable(other)
        )

    def rounds(self, other: "Figure") -> bool:
        """Whether this is a fair rounding of `other`, as "about 30%" is of 30.26%."""
        return not self.is_version and any(
            _is_rounding(mine, theirs, self.hedge) for mine, theirs in self._comparable(other)
        )

    def _comparable(self, other: "Figure") -> Iterator[tuple[Reading, float]]:
        for mine in self.readings:
            for theirs in other.readings:
                if mine.unit and theirs.unit:
                    if mine.unit.dimension == theirs.unit.dimension:
                        yield mine, theirs.value * theirs.unit.size / mine.unit.size
                elif MONTH not in (mine.unit, theirs.unit):
                    yield mine, theirs.value
                    if mine.unit == UNITS["%"] and 0 < theirs.value < 1:
                        yield mine, theirs.value * 100


_NUMBER = r"(?:\d{1,3}(?:,\d{3}){1,8}(?!\d)|\d{1,30})(?:\.\d{1,30}){0,5}|(?<![\w.)\]])\.\d{1,30}"
_EASTERN = "[십백천만억조百千万萬億亿兆]"
_SCALE = any_of(word for word in SCALES if not re.match(_EASTERN, word))
_ONES, _TENS = any_of(units.ONES), any_of(units.TENS)
_SMALL = rf"(?:{_TENS}(?:[ -]{_ONES})?|{_ONES})"
_COUNTER = any_of([*units.COUNTERS, *(word for word in UNITS if "가" <= word[0] <= "힣")])
_AFTER_COUNTER = r"(?=[은는이가을를의에와과로도만씩째간당뿐치입였인나밖까부쯤]|동안|정도|[^가-힣]|$)"
_COUNTED = rf"[ ]?{_COUNTER}{_AFTER_COUNTER}"
_FIGURE = re.compile(
    rf"""(?P<date>(?<![\d.])(?:19|20)\d\d(?P<mark>[-./])\ ?(?:0?[1-9]|1[0-2])(?P=mark)\ ?[0-3]?\d(?!\d))
    |(?P<month>(?<![\d.])(?:0?[1-9]|1[0-2])\ ?[월月]|\b{any_of(units.MONTHS)})
    |(?P<power>(?:(?P<lead>\d{{1,9}}(?:\.\d{{1,9}})?)(?:\ ?(?:[x×*]|\\times|\\cdot)\ ?10\^|e)|10\^)
        \{{?(?P<exponent>[-+−]?\d\d?)\}}?(?![\da-z]))
    |(?P<implied>(?<![^\W\d_]){any_of(units.IMPLIED)})
    |(?P<amount>
        (?:(?:{_NUMBER}){_EASTERN}{{1,3}}(?:\ (?=\d[\d,]*{_EASTERN}|\d,?\d\d|\d+[원명개]))?){{1,5}}
            (?:{_NUMBER})?
        |(?:{_NUMBER})(?:[ -]?{_SCALE})?
        |\b(?:{_TENS}-)?{any_of(units.ORDINALS)}
        |\b(?:{_SMALL}|an?(?=\ {_SCALE}))(?:[ -]{_SCALE}(?:\ (?:and\ )?{_SMALL})?){{0,3}}
        |\ban?(?=\ {any_of(UNITS)})
        |(?<![가-힣])(?:{any_of(units.KOREAN_TENS)}{any_of(units.KOREAN_ONES)}?|{any_of(units.KOREAN_ONES)}
            |(?:[일이삼사오육칠팔구]?[십백천만억]){{1,5}})(?={_COUNTED}|\ [가-힣])
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_PIECE = re.compile(rf"{_NUMBER}|[a-zà-ÿа-я]+|{any_of([*units.KOREAN_ONES, *units.KOREAN_TENS])}|\w")
_WORD_VALUES = {"a": 1, "an": 1} | units.ONES | units.TENS | units.ORDINALS
_WORD_VALUES |= units.KOREAN_ONES | units.KOREAN_TENS | units.KOREAN_DIGITS
_UNIT = re.compile(rf"[여+]?[ -]?(?P<unit>{any_of(UNITS)})(?![\d$]|의 ?\d)", re.IGNORECASE)
# As in $74.6\%$ and $10{,}000$. The plain form is padded, so that every offset stays.
_IN_TEX = re.compile(r"\$?(?<![\d.])(?:\d{1,3}(?:\{,\}\d{3})+|[\d.]{1,12}\\%)\$?")
_NOTE_MARK = re.compile(r"(?<=\S)\[\d{1,3}\]")
_CURRENCY = re.compile(r"([$€£₩]) ?$")
_RANGE = re.compile(r" ?(?:[-–—~]+|to|and|or|에서) ?[$€£₩]?")
_SHARE = re.compile(r" (?:in|out of)(?: every)? |(?P<reversed>분의 ?| ?[가-힣]{1,2} 중 ?)")
_BEFORE_MONTH = re.compile(
    r"(?i)\b(?:in|of|on|by|to|and|since|until|from|last|this|next|early|late|mid)[ -]$"
)
_VERSIONED = re.compile(r"(?:\b[vV]|[Vv]ersion |버전 ?|\b[A-Z][A-Za-z]+[ -]?)$")
_HEDGES: dict[Hedge, tuple[str, str]] = {
    "over": (r"over|more than|at least|above|exceed\w*|upwards of", r"\+|\S* ?(?:이상|넘|남짓)|여"),
    "under": (r"nearly|almost|under|(?:less|fewer) than|below|close to|거의", r"\S* ?(?:가까|미만|이하)"),
    "about": (
        r"about|around|roughly|approximately|some|estimated|약|대략|約|约",
        r"\S* ?(?:가량|정도|쯤|안팎|내외)",
    ),
}
_DECIMAL_COMMA = {"de", "el", "es", "fr", "id", "it", "nl", "pl", "pt", "ru", "sv", "tr", "uk", "vi"}
SPELLED_LANGUAGES = {"en", "ko"}
"""Those whose number words are known."""


@lru_cache(maxsize=16384)
def figures(text: str, language: str) -> tuple[Figure, ...]:
    if language in _DECIMAL_COMMA:
        text = re.sub(r"(?<![\d.,])[1-9]\d{0,2}(?:[.\s]\d{3})+(?!\d)(?:,\d+)?|\d+,\d+", _with_point, text)
    text = _IN_TEX.sub(lambda number: re.sub(r"[\\{}$]", "", number[0]).ljust(len(number[0])), text)
    text = _NOTE_MARK.sub(lambda mark: " " * len(mark[0]), text)
    found: list[Figure] = []
    for match in _FIGURE.finditer(text):
        if found and match.start() < found[-1].end:
            continue  # the unit of "a second"
        for figure in _read(match, language):
            if found and _RANGE.fullmatch(text, found[-1].end, figure.start):
                found[-1], figure = _as_range(found[-1], figure)
            elif found and (share := _SHARE.fullmatch(text, found[-1].end, figure.start)):
                found[-1], figure = _as_share(found[-1], figure, bool(share["reversed"]))
            found.append(figure)
    return tuple(found)


def _with_point(number: re.Match[str]) -> str:
    return re.sub(r"[.\s]", ",", number[0].replace(",", "_")).replace("_", ".")


def _read(match: re.Match[str], language: str) -> list[Figure]:
    word = match[0].lower()
    figure = Figure(match[0], *match.span(), readings=())
    if match["date"]:
        year, month, day = map(int, re.findall(r"\d+", word))
        parts = Reading(year), Reading(month, MONTH), Reading(day)
        return [replace(figure, readings=(part,)) for part in parts]
    if match["month"]:
        month = int(word[:-1]) if word[0].isdecimal() else units.MONTHS.get(word, 0)
        around = match.string[max(0, match.start() - 6) : match.end() + 3]
        is_date = re.search(rf"\d(?:th)? {word}|{word}\.? \d|\d ?[월月]", around.lower()) or (
            match[0].istitle()
            and _BEFORE_MONTH.search(match.string[max(0, match.start() - 9) : match.start()])
        )
        is_verb = match[0] == "may" and not is_date
        return [] if is_verb else [replace(figure, readings=(Reading(month, MONTH),), is_implied=not is_date)]
    if match["power"]:
        value = float(f"{match['lead'] or 1}e{match['exponent'].replace('−', '-')}")
        return [replace(figure, readings=(Reading(value),))]
    if match["implied"]:
        implied = units.IMPLIED.get(word.replace(" ", "_"))
        return [replace(figure, readings=(Reading(*implied),), is_implied=True)] if implied else []
    return [_read_amount(match, language)]


def _read_amount(match: re.Match[str], language: str) -> Figure:
    text, (start, end) = match.string, match.span()
    before, after = text[max(0, start - 24) : start], text[end : end + 16]
    pieces = _PIECE.findall(match[0].lower())
    digits = pieces[0].replace(",", "") if pieces[0][-1].isdecimal() else ""
    unit = None
    if (currency := _CURRENCY.search(before)) and not after.startswith("$"):
        unit, start = UNITS[currency[1]], start - len(currency[0])
    elif (suffix := _UNIT.match(text, end)) and pieces[-1] not in units.ORDINALS:
        is_decade = suffix[0] == "s" and re.fullmatch(r"(?:19|20)\d0", digits)
        is_other_word = not re.match(_AFTER_COUNTER, text[suffix.end() :]) and suffix[0][0] == " "
        if not (is_decade or is_other_word or re.search("[A-Za-z]$", before)):
            unit, end = UNITS.get(suffix["unit"].lower().replace(" ", "_")), suffix.end()
    value, step = _value(pieces)
    readings = [Reading(value, unit, step)]
    if pieces[-1] == "m" and digits and not unit:
        readings += [Reading(_value(pieces[:1])[0], UNITS[name]) for name in ("meter", "minute")]
    is_particle = pieces[-1] == "만" and not unit and re.search("[A-Za-z] ?$", before)  # Python 3만 지원
    if digits and len(pieces) == 2 and (is_particle or language not in SPELLED_LANGUAGES):
        readings.append(Reading(_value(pieces[:1])[0], unit))
    # Only a space and a counter tell a Korean numeral from another word: 세 대, but 세대 and 열 수 있다.
    is_homonym = "가" <= match[0][0] <= "힣" and not (after[:1] == " " and re.match(_COUNTED, after))
    is_dotted = "." in digits and len(pieces) == 1 and not unit
    return Figure(
        text[start:end],
        start,
        end,
        tuple(readings),
        digits,
        "" if re.fullmatch(r"(?:19|20)\d\d", match[0]) else _hedge(text[max(0, start - 24) : start], after),
        is_version=digits.count(".") > 1 or bool(is_dotted and _VERSIONED.search(before)),
        is_implied=not digits and (value <= 1 or pieces == ["second"] or is_homonym),
    )


def _value(pieces: list[str]) -> tuple[float, float]:
    """The value of "1억 2,500만" or "two hundred and five", and the place of its last digit."""
    total = group = pending = 0.0
    step = 1.0
    for piece in pieces:
        if size := SCALES.get(piece):
            if size <= 1000 and piece != "thousand":
                group += (pending or 1) * size
            else:
                total = total + (group + pending) * size if group + pending else (total or 1) * size
                group = 0
            pending, step = 0, step * size
        elif piece[-1].isdecimal():
            whole, _, decimals = piece.replace(",", "").partition(".")
            decimals = decimals.partition(".")[0]
            pending, step = float(f"{whole}.{decimals}0"), 10.0 ** -len(decimals)
        elif piece in _WORD_VALUES:
            pending, step = pending + _WORD_VALUES[piece], 1
    return total + group + pending, step


def _hedge(before: str, after: str) -> Hedge:
    for hedge, (prefix, suffix) in _HEDGES.items():
        if re.search(rf"(?i)\b(?:{prefix}) ?$", before) or re.match(suffix, after):
            return hedge
    return "about" if re.search(r"(?<!\w)[~≈] ?$", before) else ""


def _as_range(low: Figure, high: Figure) -> tuple[Figure, Figure]:
    """The ends of "3–5 million" share a scale, and those of "2007–08" a century."""
    first, last = low.readings[0], high.readings[0]
    if re.fullmatch(r"(?:19|20)\d\d", low.digits) and re.fullmatch(r"\d\d", high.digits):
        return low, replace(high, readings=(*high.readings, Reading(first.value // 100 * 100 + last.value)))
    if low.digits and high.digits and first.step <= 1 and (written := _value([high.digits])[0]):
        scaled = Reading(first.value * last.value / written, first.unit or last.unit)
        return replace(low, readings=(first, scaled), is_in_range=True), high
    return low, high


def _as_share(first: Figure, second: Figure, is_reversed: bool) -> tuple[Figure, Figure]:
    """Both numbers of "6 in 10" or "10명 중 6명" also stand for about 60%."""
    part, whole = (
        figure.readings[0].value for figure in ((second, first) if is_reversed else (first, second))
    )
    if not 0 < part < whole <= 100 or first.unit or second.unit:
        return first, second
    share = Reading(100 * part / whole, UNITS["%"], step=10)
    return replace(first, readings=(*first.readings, share)), replace(
        second, readings=(*second.readings, share)
    )


def _is_rounding(mine: Reading, exact: float, hedge: Hedge) -> bool:
    gap, step = exact - mine.value, mine.step
    if not hedge:
        return abs(gap) <= min(step / 2, 0.05 * mine.value)
    while step and mine.value and round(mine.value / step) % 10 == 0:  # the zeros of "about 1,200" are loose
        step *= 10
    if hedge == "about":
        return abs(gap) <= min(step / 2, 0.1 * mine.value)
    return (
        0 <= (gap if hedge == "over" else -gap) < min(step, (0.5 if hedge == "over" else 0.15) * mine.value)
    )
