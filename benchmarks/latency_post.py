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


def make_post(words: int, sections: int = 8, seed: int = 0) -> str:
    """A web page whose article has about `words` words, a table and a figure, and as much text around it."""
    chance = random.Random(seed)

    def thing() -> str:
        return f"{chance.choice(_ADJECTIVES)} {chance.choice(_NOUNS)}"

    def sentence() -> str:
        first, second = (f"{thing()} {chance.choice(_VERBS)} the {thing()}" for _ in range(2))
        return f"The {first} {chance.choice(_JOINTS)} a {second} in turn."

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
    links: list[str] = []
    size = 0
    while size < len(body):
        links.append(f'<li><a href="/posts/{len(links)}">{sentence()}</a></li>')
        size += len(links[-1]) - len('<li><a href=""></a></li>')
    title = f"Notes on the {thing()}"
    return (
        f'<html lang="en"><head><title>{title}</title></head><body><nav><ul>{"".join(links[:20])}</ul></nav>'
        f"<article><h1>{title}</h1>{body}</article><footer><ul>{''.join(links[20:])}</ul></footer></body></html>"
    )
