"""The names in a byline, spelt as the page spells them."""

import re

from reread.sources.dates import DATE, MONTH
from reread.sources.page.metadata.titles import is_placeholder

LABEL = re.compile(
    r"(?i)(?:\b(?:(?:written|posted|published|words|story|text|authored|article|analysis|post)\s+)?by(?:\s*:|\s)"
    r"|\bby\.|\b(?:authors?|writer|autor|auteur|글|저자|필자|著者|作者|автор|текст)\s*[:：.|=/]"
    r"|\b(?:작성자|글쓴이|지은이)\s*[:：.|\s]|\b글\s(?=\s*[가-힣]{2,4}\b)|^(?:von|par|por)\s(?=\s*\S+ \S))\s*"
)
_ADDRESS = re.compile(
    r"(?i)(?:https?://|\bwww\.|(?<!\S)/(?=\w))[^\s)>\]]*|(?<![\w.+@-])[\w.+-]+@[\w-]+\.[\w.-]+"
    r"|(?<=\w[\s(]|\s\()@[\w.@]+|(?<=\s)[\w-]+(?:\.[\w-]+)+/\S*"
)
_WEEKDAY = (
    r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day,?|\b(?:mon|tue|wed|thu|fri|sat|sun),"
    r"|\([월화수목금토일]\))"
)
_AFTERWORD = re.compile(
    r"(?i)\s[-–/／](?:\s|$)|[|•·—]|\s(?-i:on|at)(?:\s|$)|\s(?-i:in) [A-Z]"
    r"|(?:(?<=\w{3})\. )?\b(?:(?:last|first|originally) )?"
    r"(?:updated|published|posted|modified|edited|reviewed)\b"
    r"|\b\d+[ -]?(?:min|(?:hour|day|week|month|year)s? ago|comments?|분|시간 전|일 전)|\b\d\d?:\d\d"
    rf"|\b\d\d? {MONTH}|{MONTH}\.?,? \d|\s(?:입력|등록|수정|작성일|조회)"
    rf"|, (?:{_WEEKDAY}|today)(?: |$)|\byesterday\b"
)
_JOB = re.compile(
    r"(?i)\b(?:editor|writer|reporter|correspondent|contributor|columnist|engineer|manager|director|founder"
    r"|president|analyst|scientist|head of|officer|ceo|cto|vp)\b"
)
KOREAN_JOB = re.compile(
    r"(?<=[가-힣]{2})(?:\s?(?:선임|객원|인턴|수습|전문)?기자|\s(?:특파원|에디터|님))(?![가-힣])"
)
_NOT_A_NAME = re.compile(
    r"(?i)^(?:about|follow|share|subscribe|more|view|read|see|our|contact|profile|home|posted|written|작성자|글쓴이)\b"
    r"|\b(?:authors?|by|comments|posts|articles)\b|구독|팔로우|프로필|소개|더보기|[:?!]"
)
_PARTICLE = re.compile(
    r"a[lf]|b[ei]n|d[aeiou]s?|de[lnr]|della|el|l[ae]|te[nr]?|v[ao]n|y|zu|and|\w{1,2}['’-].+"
)


def names_in(byline: str) -> list[str]:
    """Without the label before them, and the address, job or date after them."""
    text = " ".join(byline[:1000].split()).strip('"')
    if is_placeholder(text):
        return []
    text = _ADDRESS.sub("", text[label.end() :] if (label := LABEL.match(text)) else text)
    if date := DATE.search(text):
        text = re.sub(rf"(?i){_WEEKDAY} ?$", "", text[: date.start()])
    text = re.sub(r"(?<=[가-힣])[·ㆍ,](?=[가-힣])", ", ", re.sub(r"[(<\[] ?[)>\]]", "", text))
    text = KOREAN_JOB.sub("", _AFTERWORD.split(text)[0]).rstrip(" ,;:-–/([").lstrip()
    # A feed's way: the address, and the name in brackets.
    text = text[1:-1] if text.startswith("(") and text.endswith(")") else text
    parts = re.split(r" ?[,;] (?!(?:Jr|Sr|Inc|Ltd)\b)(?:and |& )?", text)
    first, *others = [name.strip() for part in parts for name in _pair(part)]
    names = [first, *(name for name in others if not _JOB.search(name))]
    return [name for name in names if re.search(r"[^\W\d]", name) and len(name.split()) <= 8]


def looks_like_a_name(text: str) -> bool:
    """For what the page does not declare, which may be a button, a menu or the start of a sentence."""
    words = text.split()
    is_capitalized = len(words) == 1 or all(not word.islower() or _PARTICLE.fullmatch(word) for word in words)
    return len(words) <= 6 and len(text) <= 50 and is_capitalized and not _NOT_A_NAME.search(text)


def _pair(text: str) -> list[str]:
    """Two people, but not "Johnson & Johnson"."""
    names = re.split(r"(?i) (?:and|&|with|und|및) ", text)
    return names if all(" " in name or not name.isascii() for name in names) else [text]
