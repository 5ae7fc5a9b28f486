"""A generated post of any length. Its sentences mean nothing; only their number and size matter."""

import random

_NOUNS = """queue worker cache index replica shard ledger client router scheduler buffer cursor socket journal
    snapshot lease quorum tenant region cluster backlog parser token schema column segment batch probe filter
    gateway mirror pipeline counter timer session thread handler table stream packet digest bucket window
    monitor planner compiler allocator proxy broker archive volume channel registry manifest""".split()  # noqa: SIM905
_VERBS = """drains feeds blocks copies splits merges delays guards loads scans tracks wakes flushes rebuilds
    samples throttles verifies replaces compacts notifies""".split()  # noqa: SIM905
_ADJECTIVES = """idle busy stale fresh cold warm slow shared local remote large small oldest newest primary
    spare durable partial nightly upstream""".split()  # noqa: SIM905
_JOINTS = ["while", "before", "after", "because", "whenever", "so that"]
_WORDS_A_SENTENCE, _SENTENCES_A_PARAGRAPH = 17, 4


def make_post(words: int, sections: int = 8, seed: int = 0, doubled: bool = False) -> str:
    """A web page with about `words` words, a table and a figure. `doubled` adds as much in comments."""
    chance = random.Random(seed)

    def thing() -> str:
        return f"{chance.choice(_ADJECTIVES)} {chance.choice(_NOUNS)}"

    def sentence() -> str:
        first, second = (f"{thing()} {chance.choice(_VERBS)} the {thing()}" for _ in range(2))
        return f"The {first} {chance.choice(_JOINTS)} each {second} in turn."

    count = round(words / _WORDS_A_SENTENCE / sections)
    article = []
    for number in range(sections):
        article.append(f"<h2>The {thing()} and the {chance.choice(_NOUNS)}</h2>")
        for start in range(0, count, _SENTENCES_A_PARAGRAPH):
            size = min(_SENTENCES_A_PARAGRAPH, count - start)
            article.append(f"<p>{' '.join(sentence() for _ in range(size))}</p>")
        if number == 1:
            rows = "".join(
                f"<tr><td>{thing()}</td><td>{chance.randint(10, 99)} ms</td></tr>" for _ in range(4)
            )
            article.append(f"<table><tr><th>Part</th><th>Delay</th></tr>{rows}</table>")
            article.append(f'<figure><img src="/load.png"><figcaption>{sentence()}</figcaption></figure>')
    body = "\n".join(article)
    links = "".join(f'<li><a href="/tags/{number}">{thing()}</a></li>' for number in range(20))
    comments = ""
    while doubled and len(comments) < len(body):
        comments += f'<div class="comment"><p>{" ".join(sentence() for _ in range(6))}</p></div>'
    title = f"Notes on the {thing()}"
    return (
        f'<html lang="en"><head><title>{title}</title></head><body><nav><ul>{links}</ul></nav>'
        f'<article><h1>{title}</h1>{body}</article><section id="comments">{comments}</section></body></html>'
    )
