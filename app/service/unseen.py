"""Which of a list's posts are not in the library yet."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from reread.graphs.summarizer.graph import FEWEST_WORDS
from reread.graphs.values import Article, RereadError, prose_words
from reread.library.database import LibraryError
from reread.library.names import post_id
from reread.service.services import Services
from reread.sources import Prefetched, SourceLike

_READ_AT_ONCE = 4


def unseen(sources: Sequence[SourceLike], limit: int | None, services: Services) -> list[SourceLike]:
    """The first `limit` new posts.

    One that is unreadable or too short stays new, so it is passed on to be reported and does not count.
    A known address is not fetched. Any other is, because it may redirect to a saved post.
    """
    known = services.library.known([*map(str, sources)])
    waiting = deque(source for source in sources if str(source) not in known)
    found, posts, wanted = list[SourceLike](), set[str](), limit or len(waiting)
    with ThreadPoolExecutor(_READ_AT_ONCE) as pool:
        while waiting and len(posts) < wanted:
            turn = [waiting.popleft() for _ in range(min(len(waiting), wanted - len(posts)))]
            for source in pool.map(lambda source: _prefetched(source, services), turn):
                if not isinstance(source.outcome, Article):
                    found.append(source)
                elif _is_saved(source.outcome, source.name, services):
                    continue
                elif prose_words(source.outcome.body) < FEWEST_WORDS:
                    found.append(
                        Prefetched(source.name, RereadError("It has too little prose to summarize."))
                    )
                else:
                    found.append(source)
                    posts.add(post_id(source.outcome, source.name))
    return found


def _prefetched(source: SourceLike, services: Services) -> Prefetched:
    if isinstance(source, Prefetched):
        return source
    try:
        return Prefetched(str(source), services.read(source))
    except RereadError as error:
        return Prefetched(str(source), error)


def _is_saved(article: Article, source: str, services: Services) -> bool:
    post = services.library.number_of(article, source)
    if post and article.url and services.environment.save:
        with suppress(LibraryError):  # it only spares the next run a fetch
            services.library.add_address(post, source)
    return post is not None
