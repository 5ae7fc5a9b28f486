"""From what a message intends, and what its thread holds, to a whole request."""

from reread.graphs.parent.phrases import OTHER, Intent
from reread.graphs.parent.request import Request
from reread.graphs.parent.thread import Thread, Turn
from reread.graphs.runtime import Wishes
from reread.graphs.text import count_words, detect_language
from reread.graphs.values import SettingError
from reread.graphs.values.outline import word_budget

_FEWEST_WORDS = 10
_LONGEST_FOCUS = 500
_WORDS_IN = {"words": 1, "sentences": 20, "characters": 1 / 6}


def fulfil(intent: Intent, request: Request, thread: Thread) -> Request:
    """`request` has the message's text, and the sources that it names."""
    if intent.action == "solve":
        return request.but(mode="solve")
    named, chosen = request.sources, _chosen(intent, thread)
    if intent.action == "ask":
        with_them = chosen or (thread.current if intent.refers_back else [])
        return request.but(mode="ask", sources=_once(with_them + named) or thread.sources)

    last = thread.turns[-1] if thread.turns else None
    if last and _is_about_answer(intent, last) and not named:
        wishes = _wishes(intent, request, last, thread)
        return last.request.but(reason=request.reason, **wishes.made)

    sources = _sources(intent, named, chosen, thread)
    before = thread.document
    wishes, carried = _wishes(intent, request, before, thread), Wishes()
    if before and before.request.sources == sources and (wishes.made or not named):
        carried = before.request.wishes
    elif before and (intent.refers_back or not set(named).issuperset(sources)):
        carried = Wishes(language=before.request.language, style=before.request.style)
    mode = request.mode or ("digest" if sources[1:] else "summarize")
    return request.but(mode=mode, sources=sources, **carried.made | wishes.made)


def _chosen(intent: Intent, thread: Thread) -> list[str]:
    """The posts that the message points to, as "the first post" and "both" do."""
    sources = thread.sources
    if not sources:
        return []
    if beyond := [number for number in intent.posts if number > len(sources)]:
        raise SettingError(f"There is no post {beyond[0]}: this conversation has {len(sources)}.")
    others = [source for source in sources if source not in thread.current]
    if -2 in intent.posts and len(others) != 1:
        raise SettingError("It is not clear which post is the other. Say “the first post”, or its address.")
    by_number = {**dict(enumerate(sources, 1)), -1: sources[-1], -2: "".join(others)}
    numbered = [by_number[number] for number in intent.posts if number]
    return numbered or (sources if intent.posts else [])


def _sources(intent: Intent, named: list[str], chosen: list[str], thread: Thread) -> list[str]:
    if intent.action == "write":
        # In "summarize them: A B", they are the posts that follow.
        return _once([] if named[1:] and 0 in intent.posts else chosen + named) or named or thread.current
    sources = _once(chosen + named)
    if intent.action == "drop":
        if not sources or not (rest := [source for source in thread.current if source not in sources]):
            raise SettingError("Name one of several posts to leave out, as in “without the second post”.")
        return rest
    if not sources[1:] or (not chosen and (intent.refers_back or intent.action == "add")):
        sources = _once(thread.current + sources)
    if not sources[1:]:
        sources = _once(thread.sources + sources)
    if not sources[1:] and intent.action == "compare":
        raise SettingError("There is only one post to compare. Name another, as in “compare it with URL”.")
    return sources


def _is_about_answer(intent: Intent, last: Turn) -> bool:
    """After an answer, "shorter" and "in Korean" mean the answer. It has no style or focus to change."""
    only = Intent(
        **intent.model_dump(include={"count", "unit", "change", "scale", "language", "refers_back"})
    )
    return last.request.mode == "ask" and bool(last.text) and intent == only


def _wishes(intent: Intent, request: Request, before: Turn | None, thread: Thread) -> Wishes:
    language = intent.language
    if language == OTHER:
        language = _other_language(request.text, before, thread)
    # Said of a post that has no summary yet, "short" can only mean that style.
    is_brief = not before and intent.count is None and (intent.scale or 1) < 1
    return Wishes(
        words=_words(intent, before, request.sources, thread),
        language=language,
        style=intent.style or ("brief" if is_brief else None),
        focus=intent.focus and intent.focus[:_LONGEST_FOCUS],
    )


def _words(intent: Intent, before: Turn | None, named: list[str], thread: Thread) -> int | None:
    text = before.text if before else ""
    length = count_words(text)
    if intent.count is not None:
        if intent.unit == "words" and not intent.change and intent.count < _FEWEST_WORDS:
            raise SettingError(f"{intent.count} words are too few. Ask for {_FEWEST_WORDS} or more.")
        # Korean has fewer words to a sentence than English, and more to a hundred characters.
        units = {"words": length, "sentences": len(text.splitlines()), "characters": len(text)}
        each = length / units[intent.unit] if length else _WORDS_IN[intent.unit]
        words = round(intent.count * each)
        return max(_FEWEST_WORDS, length + intent.change * words if intent.change and length else words)
    if not intent.scale:
        return None
    if not before:
        post = thread.posts.get(next(iter(named or thread.current), ""))
        length = word_budget(post, None) if post else 0
    elif intent.scale > 1:  # a writer may have stayed well under what it was allowed
        length = max(length, before.request.words or 0)
    return max(_FEWEST_WORDS, round(length * intent.scale)) if length else None


def _other_language(text: str, before: Turn | None, thread: Thread) -> str:
    """The message's own, if the result is in another. Otherwise the post's, or the other of our two."""
    own = detect_language(text)
    if not before:
        return own
    posts = [thread.posts[source].language for source in before.request.sources if source in thread.posts]
    return next(language for language in (own, *posts, "ko", "en") if language != before.language)


def _once(sources: list[str]) -> list[str]:
    return list(dict.fromkeys(sources))
