"""Which of several posts a sentence of an answer speaks for."""

import re
from collections.abc import Mapping

from reread.graphs.text import ORDINALS, terms
from reread.graphs.values import Article

_COMPARING = re.compile(
    r"(?i)\b(?:others?|another|both|while|whereas|unlike|but|than|same|also|too|latter|former)\b|;"
    r"|다른|반면|달리|지만|보다|같은|모두|마찬가지"
)
_MOST_OF_IT = 0.75


def spoken_for(sentence: str, posts: Mapping[str, Article], language: str) -> tuple[str, ...]:
    """The keys of the posts that must bear it out. In any doubt, that is all of them."""
    named = [key for key in posts if _opens_with(sentence, key)]
    places = {ORDINALS.get(word, 0) for word in re.findall(r"\w+", sentence.lower())}
    is_alone = sum(place > 0 for place in places) <= 1  # "last" is as often "last year"
    if named and is_alone and len(re.findall(r"(?i)\bposts?\b|글", sentence)) == 1:
        return tuple(posts if _COMPARING.search(sentence) else named)
    # What keeps this close to the words of a post in its own language is no translation of another.
    said = set(terms(sentence))
    own = {key: post for key, post in posts.items() if post.language == language}
    shared = (len(said.intersection(terms(block.text))) for post in own.values() for block in post.blocks)
    return tuple(own if any(count >= _MOST_OF_IT * len(said) > 0 for count in shared) else posts)


def _opens_with(sentence: str, key: str) -> bool:
    """As "The second post says", "In post 2," and "두 번째 글은" do with `p2`."""
    if not key.startswith("p"):
        return False
    number = int(key[1:])
    ordinal = "|".join([*(word for word, place in ORDINALS.items() if place == number), str(number)])
    name = rf"(?:post|글) {number}(?!\d)|(?:{ordinal}) ?(?:post\b|번째 글)"
    return bool(re.match(rf"(?i)(?:in |according to )?(?:the )?(?:{name})", sentence))
