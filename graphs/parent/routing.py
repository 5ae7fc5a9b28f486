"""What a request asks for, as far as plain rules can tell."""

import re

from reread.graphs.parent.follow_ups import fulfil
from reread.graphs.parent.mentions import ASKS, QUESTION, summarizes
from reread.graphs.parent.phrases import Intent, read_phrases
from reread.graphs.parent.request import Request
from reread.graphs.parent.thread import Thread
from reread.graphs.runtime import Run
from reread.graphs.search.tasks import TASKS
from reread.graphs.text import terms
from reread.graphs.values import SettingError

_PUZZLE = re.compile(r"(?i)(?:solve|puzzle|riddle)\b")
_PROBLEM = re.compile(r"(?i)^(?:plan|design|prove|schedule)\b|풀어\s?(?:줘|주세요|봐)\W*$")
_FAVOUR = re.compile(
    r"(?i)\b(?:can|could|would|will) (?:you|u|(?:we|i) (?:get|have))\b|^do (?:it|the same)\b"
    r"|줄래|[줄실] ?수|주실래|주시겠|될까"
)
_REVERSES = re.compile(r"(?i)not?|never|t|dont|less|more|than|except|[마안못]|(?:말|않|마세|하지)\w*")
_A_POST = r"(?i)post|article|blog|글|포스트"  # "the first one" may be a point of the summary
_GAME_OF_24 = re.compile(r"(?i)(?:\D*\b24\b\D+)?(\d\d?(?:[\s,]+(?:and )?\d\d?){3})(?:\D+24\D*|\W*)")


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
    sure = intent.but(action="write", scale=None, style=None) if unread else intent.but(action="write")
    asks = _asks(text, intent, unread, has_two=len(sources) > 1)
    if len(sources) > 1 and not (asks or (unread and ASKS.search(text))):
        return fulfil(sure, request.but(reason="There are several sources."), Thread())
    if len(sources) == 1 and (summarizes(text) or not (asks or unread or intent.action == "compare")):
        return fulfil(sure, request.but(reason="There is one source and no question."), Thread())
    if sources:
        return request.but(mode="ask", reason="There is a source and a question.")
    if not text or (summarizes(text) and len(text.split()) < 6) or (intent.asks_for_text and not unread):
        raise SettingError("Give a post's address, several addresses, a question or a puzzle.")
    if QUESTION.search(text):
        return request.but(mode="ask", reason="It is a question.")
    if len(text.split()) == 1 and text.isascii():
        return request.but(mode="summarize", sources=[text], text="", reason="One word can only be a file.")
    return request


def guess(request: Request, thread: Thread, run: Run) -> Request:
    """With no model to ask: the known phrases count, unless the other words are those of a post."""
    intent, unread = read_phrases(request.text)
    if not (thread.posts and intent.asks_for_text):
        return _question(request, intent, thread)
    known = {term for post in thread.posts.values() for term in terms(post.markdown)}
    theirs = [word for word in unread if terms(word) and known.issuperset(terms(word))]
    is_theirs = 2 * len(theirs) >= sum(bool(terms(word)) for word in unread) and bool(theirs)
    if any(map(_REVERSES.fullmatch, unread)):
        raise SettingError("With no model, only plain requests are understood, such as “in 60 words”.")
    if is_theirs and summarizes(request.text) and intent.focus is None:
        return fulfil(intent.but(focus=" ".join(theirs)), request, thread)
    if is_theirs:
        return _question(request, intent, thread)
    run.warn(f"With no model to read them, these words were passed over: {' '.join(unread)}")
    return fulfil(intent, request, thread)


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
    if _asks(request.text, intent, unread, has_two=len({*thread.posts, *request.sources}) > 1):
        return _question(request.but(reason="It is a question about the thread's posts."), intent, thread)
    if unread:
        return request
    if request.sources or intent.asks_for_text or intent.posts:
        return fulfil(intent, request.but(reason="It is a plain follow-up."), thread)
    return request.but(text="", reason="It asks for nothing.")


def _asks(text: str, intent: Intent, unread: list[str], has_two: bool) -> bool:
    """Whether it is a question, and not a request with a question mark: "Could you shorten it?"."""
    if not text.strip(" ?") or not QUESTION.search(text) or summarizes(text):
        return False
    if _FAVOUR.search(text):
        return not (unread or intent.asks_for_text)
    if unread or not intent.asks_for_text:
        return True
    if intent.action == "compare":  # "Do they agree on X?" wants a few words, and no digest
        return not has_two or intent.focus is not None
    return bool(re.match(r"(?i)(?:can|do) (?:i|we)\b", text))


def _question(request: Request, intent: Intent, thread: Thread) -> Request:
    """A question that names a post is about that one, unless it sets it against the thread's."""
    asked = Intent(action="ask", refers_back=intent.action == "compare" and len(request.sources) == 1)
    if len(thread.posts) > 1 and intent.action != "compare" and re.search(_A_POST, request.text):
        asked = asked.but(posts=[number for number in intent.posts if number != -2])
    return fulfil(asked, request, thread)
