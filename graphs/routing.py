"""What a request asks for, as far as plain rules can tell."""

import re
from typing import Literal

from reread.graphs.errors import SettingError
from reread.graphs.records import Record
from reread.graphs.tasks import TASKS

Mode = Literal["summarize", "digest", "ask", "solve"]

_ADDRESS = r"(?:[a-z][a-z0-9+.-]*://|www\.)\S+|[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}(?::\d+)?/\S*"
_FILE = r"(?:~|\.\.?)/\S+|[^\s]+\.(?:md|markdown|html?|txt|pdf)"
# Inside a sentence, "Node.js" and "and/or" are words. Alone, anything with a suffix or a slash is a name.
_IN_TEXT = re.compile(rf"(?:{_ADDRESS}|{_FILE})", re.IGNORECASE)
_ALONE = re.compile(r"-|(?=.*[^\W\d])(?:[^\s?]*[/\\]\S*|[^?]*[^\s.]\.[A-Za-z]\w{0,9})")
_JUST_SUMMARIZE = re.compile(
    r"(?i)(?:[\W_]|please|can|could|would|you|give|me|make|write|an?|the|of|for|and|this|these|it|them|posts?"
    r"|articles?|pages?|links?|summar(?:y|i[sz]e)|sum|up|digest|tl;?dr|이|글들?|[을를과와랑좀]|요약|정리|해|줘|주세요|줄래)*"
)
_QUESTION = re.compile(
    r"(?i)[?？]\s*$|^(?:wh(?:o|om|at|en|ere|y|ich)|how|is|are|was|were|do|does|did|can|explain|tell me)\b"
    r"|(?:[나까가]요|[니을일]까|인가|뭐야|알려\s?(?:줘|주세요)|설명해\s?(?:줘|주세요))\W*$"
)
_PROBLEM = re.compile(
    r"(?i)^(?:solve|plan|design|prove|schedule|puzzle|riddle)\b|풀어\s?(?:줘|주세요|봐)\W*$"
)
_GAME_OF_24 = re.compile(r"(?i)(?:\D*\b24\b\D+)?(\d\d?(?:[\s,]+(?:and )?\d\d?){3})(?:\D+24\D*|\W*)")


class Request(Record):
    mode: Mode | None = None
    """None while the rules cannot tell."""
    reason: str = ""
    sources: list[str] = []
    text: str = ""
    """The question or the problem."""
    task: str = ""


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
    for word in re.sub(r"\[[^\]]*\]\((https?://\S+)\)", r" \1 ", text).split():
        name = word.lstrip("<(\"'").rstrip(">\"',.?!:;")
        name = name.removesuffix(")") if name.count(")") > name.count("(") else name
        if _IN_TEXT.fullmatch(name):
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
    if sources and _JUST_SUMMARIZE.fullmatch(text):
        if len(sources) == 1:
            return request.but(mode="summarize", reason="There is one source and no question.")
        return request.but(mode="digest", reason="There are several sources.")
    if sources:
        return request.but(mode="ask", reason="There is a source and a question.")
    if not text or (_JUST_SUMMARIZE.fullmatch(text) and not has_post):
        raise SettingError("Give a post's address, several addresses, a question or a puzzle.")

    name, _, problem = text.partition(" ")
    if numbers := _GAME_OF_24.fullmatch(problem if name == "game24" else text):
        return request.but(mode="solve", task="game24", text=numbers[1], reason="It is a Game of 24.")
    if name.endswith(":") and name[:-1] in TASKS:
        return request.but(mode="solve", task=name[:-1], text=problem, reason="It starts with a task's name.")
    if _PROBLEM.search(text):
        return request.but(mode="solve", reason="It sets a problem.")
    if _QUESTION.search(text) or has_post:
        reason = "It follows a post on this thread." if has_post else "It is a question."
        return request.but(mode="ask", reason=reason)
    if len(text.split()) == 1 and text.isascii():
        return request.but(mode="summarize", sources=[text], text="", reason="One word can only be a file.")
    return request
