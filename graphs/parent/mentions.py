"""The posts that a message names, and whether it is worded as a question."""

import re

_SUFFIX = r"\.(?:mdx?|markdown|m?html?|txt|pdf|docx|eml|ipynb|srt|vtt)"
_DOCUMENT = rf"\S+{_SUFFIX}"
_ADDRESS = r"(?i:[a-z][a-z0-9+.-]*://|www\.)\S+|[a-z0-9-]+(?:\.[a-z0-9-]+)*\.(?!js)[a-z]{2,}(?::\d+)?/\S*"
# In a question, "Node.js", "and/or" and "robots.txt" are words. Alone, they are names.
_IN_QUESTION = re.compile(rf"{_ADDRESS}|(?:~|\.\.?)/\S+|\S*/{_DOCUMENT}")
_IN_TEXT = re.compile(rf"{_IN_QUESTION.pattern}|(?i:{_DOCUMENT})")
_ALONE = re.compile(r"-|(?=.*[^\W\d])(?:[^\s?/\\]*[/\\]\S*|[^?]*[^\s.]\.[A-Za-z]\w{0,9})")
# A file's name may have spaces if it is quoted, or escaped as a terminal does it.
_WORD = re.compile(
    rf"""(?:"[^"\n]{{1,300}}(?i:{_SUFFIX})"|'[^'\n]{{1,300}}(?i:{_SUFFIX})'|(?:\\ |\S))(?:\\ |\S)*"""
)
_GLUED = re.compile(r"(?<=[“‘「:,\]가-힣])(?=https?://)")
_PARTICLE = re.compile(r"(?<=[A-Za-z0-9])(?:[을를은는이가의와과]|에서|이?랑)$")
_SUMMARIZE = re.compile(r"(?i)\b(?:summar(?:y|ies|i[sz]e)|sum (?:\w+ )?up|digest|tl;?dr)\b|요약|정리해")
ASKS = re.compile(r"(?i)\b(?:wh(?:o|om|at|en|ere|y|ich)|how)\b|왜|무엇|어떻게|어떤")
QUESTION = re.compile(
    r"(?i)[?？]$|^(?:wh(?:o|om|at|en|ere|y|ich)|how|is|are|was|were|do|does|did|can|explain|tell me)\b"
    r"|(?:[나까가]요|[니을일]까|인가|뭐야|알려\s?(?:줘|주세요)|설명해\s?(?:줘|주세요))\W*$"
)


def is_source(argument: str) -> bool:
    """Whether text on its own names a page or a file, be it one that does not exist."""
    argument = argument.strip()
    is_sentence = len(argument.split()) > 3 or (" " in argument and _IN_TEXT.search(argument.split()[0]))
    return not is_sentence and bool(_IN_TEXT.fullmatch(argument) or _ALONE.fullmatch(argument))


def split_sources(text: str) -> tuple[list[str], str]:
    """The addresses and file names in free text, and the rest of it."""
    if len(text.split()) == 1 and is_source(text) and not (_IN_TEXT.search(text) or text.endswith(".js")):
        return [text.strip()], ""
    sources, rest = [], []
    is_name = _IN_QUESTION if QUESTION.search(text.strip()) and not summarizes(text) else _IN_TEXT
    for word in _WORD.findall(re.sub(r"\[[^\]]*\]\((https?://\S+)\)", r" \1 ", _GLUED.sub(" ", text))):
        name = word.replace("\\ ", " ").lstrip("<(\"'").rstrip(">\"'”’」,.?!:;")
        name = name.removesuffix(")") if name.count(")") > name.count("(") else name
        if len(name) < 4096 and is_name.fullmatch((name := _PARTICLE.sub("", name)).replace(" ", "_")):
            sources.append(name)
            rest.append("?" * word.endswith("?"))
        else:
            rest.append(word)
    return sources, " ".join(filter(None, rest)) if sources else text.strip()


def summarizes(text: str) -> bool:
    return bool(_SUMMARIZE.search(text) and not ASKS.search(text))
