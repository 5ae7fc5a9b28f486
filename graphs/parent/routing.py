"""What a request asks for, as far as plain rules can tell."""

import re

from reread.graphs.parent.follow_ups import fulfil
from reread.graphs.parent.phrases import Intent, read_phrases
from reread.graphs.parent.request import Request
from reread.graphs.parent.thread import Thread
from reread.graphs.search.tasks import TASKS
from reread.graphs.text import terms
from reread.graphs.values import SettingError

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
_FAVOUR = re.compile(r"(?i)\b(?:can|could|would|will) (?:you|u|we|i)\b|줄래|[줄실] ?수|주실래|주시겠|될까")
_A_POST = r"(?i)post|article|blog|글|포스트"  # "the first one" may be a point of the summary
_GAME_OF_24 = re.compile(r"(?i)(?:\D*\b24\b\D+)?(\d\d?(?:[\s,]+(?:and )?\d\d?){3})(?:\D+24\D*|\W*)")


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


def decide(request: Request, thread: Thread) -> Request:
    """Fill in the mode, and why. It stays None if only a model can tell."""
    sources, text = request.sources, request.text
    intent, unread = read_phrases(text)
    if request.mode:
        request = request.but(reason=request.reason or "The request names its mode.")
        if request.writes and (sources or thread.posts):
            return fulfil(intent.but(names_document=True), request, thread)
        return request.but(sources=sources or thread.sources) if request.mode == "ask" else request
    if puzzle := not sources and _puzzle(request, bool(thread.posts)):
        return puzzle
    if thread.posts and (text or not sources):
        return _follow_up(request, intent, unread, thread)

    # Among other words, "short" or "half" may be about anything.
    sure = intent.but(scale=None, style=None) if unread else intent
    if len(sources) > 1 and not (unread and _ASKS.search(text)):
        return fulfil(sure, request.but(reason="There are several sources."), Thread())
    if len(sources) == 1 and (_summarizes(text) or not (unread or intent.action == "compare")):
        reason = "There is one source and no question."
        return fulfil(sure.but(action="write"), request.but(reason=reason), Thread())
    if sources:
        return request.but(mode="ask", reason="There is a source and a question.")
    if not text or (_summarizes(text) and len(text.split()) < 6) or (intent != Intent() and not unread):
        raise SettingError("Give a post's address, several addresses, a question or a puzzle.")
    if _QUESTION.search(text):
        return request.but(mode="ask", reason="It is a question.")
    if len(text.split()) == 1 and text.isascii():
        return request.but(mode="summarize", sources=[text], text="", reason="One word can only be a file.")
    return request


def guess(request: Request, thread: Thread) -> Request:
    """With no model to ask: the known phrases count, unless the other words are those of a post."""
    intent, unread = read_phrases(request.text)
    others = set(terms(" ".join(unread)))
    theirs = others & {term for post in thread.posts.values() for term in terms(post.markdown)}
    asks_for_text = intent.but(refers_back=False, posts=[]) != Intent()
    if thread.posts and asks_for_text and (2 * len(theirs) < len(others) or _summarizes(request.text)):
        return fulfil(intent, request, thread)
    return _question(request, intent, thread)


def _puzzle(request: Request, has_post: bool) -> Request | None:
    name, _, problem = (text := request.text).partition(" ")
    if numbers := _GAME_OF_24.fullmatch(problem if name == "game24" else text):
        return request.but(mode="solve", task="game24", text=numbers[1], reason="It is a Game of 24.")
    if name.endswith(":") and name[:-1] in TASKS:
        return request.but(mode="solve", task=name[:-1], text=problem, reason="It starts with a task's name.")
    if _PUZZLE.match(text) or (_PROBLEM.search(text) and not has_post):
        return request.but(mode="solve", reason="It sets a problem.")
    return None


def _follow_up(request: Request, intent: Intent, unread: list[str], thread: Thread) -> Request:
    text = request.text
    is_question = _QUESTION.search(text) and not (_FAVOUR.search(text) or _summarizes(text))
    has_two = len({*thread.posts, *request.sources}) > 1
    if not unread and (has_two or not (is_question and intent.action == "compare")):
        if request.sources or intent.but(refers_back=False) != Intent():
            return fulfil(intent, request.but(reason="It is a plain follow-up."), thread)
        if not is_question:
            return request.but(text="", reason="It asks for nothing.")
    if is_question:
        return _question(request.but(reason="It is a question about the thread's posts."), intent, thread)
    return request


def _question(request: Request, intent: Intent, thread: Thread) -> Request:
    """A question that names a post is about that one, unless it sets it against the thread's."""
    posts = [number for number in intent.posts if number > 0 and re.search(_A_POST, request.text)]
    asked = Intent(action="ask", refers_back=intent.action == "compare" and len(request.sources) == 1)
    if posts and intent.action != "compare" and max(posts) <= len(thread.posts):
        asked = asked.but(posts=posts)
    return fulfil(asked, request, thread)


def _summarizes(text: str) -> bool:
    return bool(_SUMMARIZE.search(text) and not _ASKS.search(text))
