"""From a form to what it asks for."""

from dataclasses import dataclass, field

from pydantic import ValidationError
from starlette.datastructures import FormData, UploadFile

from reread.graphs.parent.mentions import QUESTION, split_sources
from reread.graphs.parent.phrases import read_phrases
from reread.graphs.runtime import Wishes
from reread.graphs.text import count_words, one_line
from reread.graphs.values import Article
from reread.library.seal import digest
from reread.library.store import Store
from reread.service.config import invalid
from reread.service.transcript import saved_name
from reread.sources import FeedEntry, Label, SourceLike, Upload
from reread.sources.addresses import absolute
from reread.web.refusals import PageRefusal

MOST_POSTS = 30
_LONGEST_READ = 20_000  # characters that are searched for links
# Words of a pasted text that make it a post.
_FEWEST_WORDS, _FEWEST_BESIDE_LINK, _FEWEST_IN_CONVERSATION = 15, 60, 200


@dataclass(frozen=True)
class PageMessage:
    text: str = ""
    sources: dict[str, SourceLike] = field(default_factory=dict)
    summary: str = ""
    """Someone else's, to be checked against the one source."""
    wishes: Wishes = field(default_factory=Wishes)

    @property
    def title(self) -> str:
        """What it is called until its posts have been read."""
        return one_line(" + ".join(_title(*source) for source in self.sources.items()))[:200]


def opening(form: FormData, library: Store) -> PageMessage:
    """The first message of a conversation. It names a post, so no text is ever sent to be looked up."""
    sources = _handed(form) | _files(form) | _saved(form, library)
    text = _text(form, "text")
    named, words = split_sources(text[:_LONGEST_READ])
    request = _request(text, named)
    if count_words(words) >= (_FEWEST_BESIDE_LINK if named else _FEWEST_WORDS) and not (
        request and (named or sources)
    ):
        named, request, sources = [], "", sources | {"the pasted text": Upload(text.encode())}
    if not (sources := sources | {name: name for name in named}):
        raise PageRefusal("no_post")
    if len(sources) > MOST_POSTS:
        raise PageRefusal("too_many_posts", most=MOST_POSTS)
    if "summary" not in form:
        return PageMessage(request, sources, wishes=_wishes(form))
    if len(sources) > 1:
        raise PageRefusal("one_post")
    return PageMessage(sources=sources, summary=_summary(form))


def follow_up(form: FormData, posts: dict[str, SourceLike]) -> PageMessage:
    """`posts` are those that the conversation is about."""
    if "summary" in form:
        if len(posts) != 1:
            raise PageRefusal("one_post")
        return PageMessage(sources=posts, summary=_summary(form))
    if not (text := _text(form, "text")):
        raise PageRefusal("no_message")
    if count_words(text) >= _FEWEST_IN_CONVERSATION:
        return PageMessage(sources={f"pasted text {digest(text)[:6]}": Upload(text.encode())})
    return PageMessage(text)


def _request(text: str, links: list[str]) -> str:
    """A question or a wish after the last link. Before a link, a share button puts the post's title."""
    after = (text.rpartition(links[-1])[2] if links else text).lstrip(")>”’\"'.,: \n")
    if "\n" in after or count_words(after) >= _FEWEST_IN_CONVERSATION:
        return ""
    intent, unread = read_phrases(after)
    return after if QUESTION.search(after) or (intent.asks_for_text and not unread) else ""


def _title(name: str, source: SourceLike) -> str:
    if isinstance(source, Article):
        return source.title
    return (source.file or source.url) if isinstance(source, Upload) else name


def _text(form: FormData, name: str) -> str:
    value = form.get(name)
    return value.replace("\r\n", "\n").strip() if isinstance(value, str) else ""


def _summary(form: FormData) -> str:
    if not (summary := _text(form, "summary")):
        raise PageRefusal("no_summary")
    return summary


def _wishes(form: FormData) -> Wishes:
    try:
        return Wishes.model_validate({name: _text(form, name) or None for name in Wishes.model_fields})
    except ValidationError as error:
        raise invalid(error, {}) from None


def _handed(form: FormData) -> dict[str, SourceLike]:
    """What the bookmarklet sent. Any site can send the like, so its address counts as a feed's entry."""
    if not (address := _text(form, "address")):
        return {}
    if not absolute(address, ""):
        raise PageRefusal("not_a_link", name=address[:200])
    url, page = Label.of(None, address).url, form.get("page")
    if isinstance(page, UploadFile):
        return {url: Upload(page.file.read(), url=url)}
    return {url: FeedEntry(url, feed=_text(form, "referrer"))}


def _files(form: FormData) -> dict[str, SourceLike]:
    """Named so that none is taken for a file of the same name in the server's folder."""
    files: dict[str, SourceLike] = {}
    for upload in form.getlist("files"):
        if isinstance(upload, UploadFile) and upload.filename:
            file = one_line(upload.filename)
            name = f"the file {file}" if f"the file {file}" not in files else f"file {len(files) + 1}, {file}"
            files[name] = Upload(upload.file.read(), file=file)
    return files


def _saved(form: FormData, library: Store) -> dict[str, SourceLike]:
    articles = {number: library.article(number) for number in numbers_in(form)[: MOST_POSTS + 1]}
    return {saved_name(article, number): article for number, article in articles.items()}


def numbers_in(form: FormData) -> list[int]:
    """Of the saved posts that were ticked."""
    return [int(number) for number in form.getlist("posts") if isinstance(number, str) and is_number(number)]


def is_number(text: str) -> bool:
    return text.isdecimal() and len(text) < 19  # SQLite's numbers have an end
