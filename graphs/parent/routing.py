"""What a request asks for, as far as plain rules can tell."""

import re
from typing import Literal

from reread.graphs.search.tasks import TASKS
from reread.graphs.text import NAMES
from reread.graphs.values import Record, SettingError

Mode = Literal["summarize", "digest", "ask", "solve"]

_DOCUMENT = r"\S+\.(?:mdx?|markdown|m?html?|txt|pdf|docx|eml|ipynb|srt|vtt)"
_ADDRESS = r"(?i:[a-z][a-z0-9+.-]*://|www\.)\S+|[a-z0-9-]+(?:\.[a-z0-9-]+)*\.(?!js)[a-z]{2,}(?::\d+)?/\S*"
# In a question, "Node.js", "and/or" and "robots.txt" are words. Alone, they are names.
_IN_QUESTION = re.compile(rf"{_ADDRESS}|(?:~|\.\.?)/\S+|\S*/{_DOCUMENT}")
_IN_TEXT = re.compile(rf"{_IN_QUESTION.pattern}|(?i:{_DOCUMENT})")
_ALONE = re.compile(r"-|(?=.*[^\W\d])(?:[^\s?/\\]*[/\\]\S*|[^?]*[^\s.]\.[A-Za-z]\w{0,9})")
_PARTICLE = re.compile(r"(?<=[A-Za-z0-9])(?:[을를은는이가의와과]|에서|이?랑)$")
_SUMMARIZE = re.compile(r"(?i)\b(?:summar(?:y|ies|i[sz]e)|sum (?:\w+ )?up|digest|tl;?dr)\b|요약|정리해")
_ASKS = re.compile(r"(?i)\b(?:wh(?:o|om|at|en|ere|y|ich)|how)\b|왜|무엇|어떻게|어떤")
_QUESTION = re.compile(
    r"(?i)[?？]$|^(?:wh(?:o|om|at|en|ere|y|ich)|how|is|are|was|were|do|does|did|can|explain|tell me)\b"
    r"|(?:[나까가]요|[니을일]까|인가|뭐야|알려\s?(?:줘|주세요)|설명해\s?(?:줘|주세요))\W*$"
)
_PUZZLE = re.compile(r"(?i)(?:solve|puzzle|riddle)\b")
_PROBLEM = re.compile(r"(?i)^(?:plan|design|prove|schedule)\b|풀어\s?(?:줘|주세요|봐)\W*$")
_LANGUAGES = {f"in {name.lower()}": code for code, name in NAMES.items()} | {"한국어로": "ko", "영어로": "en"}
_GAME_OF_24 = re.compile(r"(?i)(?:\D*\b24\b\D+)?(\d\d?(?:[\s,]+(?:and )?\d\d?){3})(?:\D+24\D*|\W*)")


class Request(Record):
    mode: Mode | None = None
    """None while the rules cannot tell."""
    reason: str = ""
    sources: list[str] = []
    text: str = ""
    """The question or the problem."""
    task: str = ""
    language: str | None = None
    """What the text asks a summary to be written in."""


def is_source(argument: str) -> bool:
    """Whether text on its own names a page or a file, be it one that does not exist."""
    argument = argument.strip()
    is_sentence = len(argument.split()) > 3 or (" " in argument and _IN_TEXT.search(argument.split()[0]))
    return not is_sentence and bool(_IN_TEXT.fullmatch(argument) or _ALONE.fullmatch(argument))


def split_sources(text: str) -> tuple[list[str], str]:
    """The addresses and file names in free text, and the rest of it."""
    if len(text.split()) == 1 and is_source(text) and not _IN_TEXT.search(text):
        return [text.strip()], ""
    sources, rest = [], []
    is_name = _IN_QUESTION if _QUESTION.search(text.strip()) and not _summarizes(text) else _IN_TEXT
    for word in re.sub(r"\[[^\]]*\]\((https?://\S+)\)", r" \1 ", text).split():
        name = word.lstrip("<(\"'").rstrip(">\"',.?!:;")
        name = name.removesuffix(")") if name.count(")") > name.count("(") else name
        if len(name) < 4096 and is_name.fullmatch(name := _PARTICLE.sub("", name)):
            sources.append(name)
            rest.append("?" * word.endswith("?"))
        else:
            rest.append(word)
    return sources, " ".join(filter(None, rest)) if sources else text.strip()


def decide(request: Request, has_post: bool) -> Request:
    """Fill in the mode, and why. `has_post` says that the thread has a post to ask about."""
    sources, text = request.sources, request.text
    if request.mode:
        return request.but(reason=request.reason or "The request names its mode.")
    language = next((code for phrase, code in _LANGUAGES.items() if phrase in text.lower()), None)
    if len(sources) > 1 and not _ASKS.search(text):
        return request.but(mode="digest", language=language, reason="There are several sources.")
    if len(sources) == 1 and (_summarizes(text) or text.lower().strip(" .!?") in ("", "please", *_LANGUAGES)):
        return request.but(mode="summarize", language=language, reason="There is one source and no question.")
    if sources:
        return request.but(mode="ask", reason="There is a source and a question.")
    if not text or (_summarizes(text) and len(text.split()) < 6 and not has_post):
        raise SettingError("Give a post's address, several addresses, a question or a puzzle.")

    name, _, problem = text.partition(" ")
    if numbers := _GAME_OF_24.fullmatch(problem if name == "game24" else text):
        return request.but(mode="solve", task="game24", text=numbers[1], reason="It is a Game of 24.")
    if name.endswith(":") and name[:-1] in TASKS:
        return request.but(mode="solve", task=name[:-1], text=problem, reason="It starts with a task's name.")
    if _PUZZLE.match(text) or (_PROBLEM.search(text) and not has_post):
        return request.but(mode="solve", reason="It sets a problem.")
    if _QUESTION.search(text) or has_post:
        reason = "It follows a post on this thread." if has_post else "It is a question."
        return request.but(mode="ask", reason=reason)
    if len(text.split()) == 1 and text.isascii():
        return request.but(mode="summarize", sources=[text], text="", reason="One word can only be a file.")
    return request


def _summarizes(text: str) -> bool:
    return bool(_SUMMARIZE.search(text) and not _ASKS.search(text))
