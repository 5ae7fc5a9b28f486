"""Searching 10,000 posts, against the command's start-up: `python -m benchmarks.library [FOLDER]` (Unix).

The posts are made up, with word frequencies by Zipf's law. A FOLDER keeps the library for the next run.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import accumulate, product
from pathlib import Path

from benchmarks.data import print_table
from benchmarks.startup import run
from reread.graphs.values import Article, Claim, Summary
from reread.library.store import Store
from tests.posts import article

POSTS, ROUNDS, VOCABULARY = 10_000, 7, 60_000
COMMONEST = {
    "en": "the of and to a in is that for it with as we data how does when system request cache server time "
    "database error latency retries model queue",
    "ko": "그 수 것 데이터 사용 서버 요청 캐시 문제 방법 시간 성능 만료 설정 응답 락",
}
PARTICLES = ["", "", "은", "는", "이", "가", "을", "를", "의", "에서", "으로", "합니다"]
QUERIES = {
    "A rare word": "bababu",
    "A word in every post": "cache",
    "Only a stop word": "the",
    "A question of common words": "How does the server cache data when a database request has an error?",
    "A Korean word in every Korean post": "캐시는",
    "A Korean question of common words": "서버에서 캐시가 만료될 때 요청의 응답 시간 문제를 푸는 방법은?",
}
# In a process of its own, so that nothing is warm but the system's copy of the file.
SEARCH = """import sys, time, reread.api
began = time.perf_counter()
assert len(reread.Library().search(sys.argv[1])) == 10
print(time.perf_counter() - began)"""


def vocabulary(language: str) -> list[str]:
    if language == "ko":
        syllables = [chr(0xAC00 + 28 * number) for number in range(300)]
        rest = ["".join(pair) for pair in product(syllables, repeat=2)]
    else:
        rest = ["".join(word) for word in product(map("".join, product("bdfgklmprstv", "aeiou")), repeat=3)]
    random.Random(0).shuffle(rest := rest[:VOCABULARY])
    return [*COMMONEST[language].split(), *rest]


def make_post(number: int, words: list[str], weights: list[float], language: str) -> Article:
    """From 500 to 2,500 words, fifty a paragraph."""
    chance = random.Random(number)

    def text(length: int) -> str:
        endings = chance.choices(PARTICLES if language == "ko" else [""], k=length)
        return " ".join(map(str.__add__, chance.choices(words, cum_weights=weights, k=length), endings))

    paragraphs = [f"{text(50)}." for _ in range(chance.randint(10, 50))]
    return article(*paragraphs, title=text(6), url=f"https://blog.example/{number}", language=language)


def fill(library: Store) -> None:
    words = {language: vocabulary(language) for language in COMMONEST}
    weights = {
        key: [*accumulate(1 / rank for rank in range(1, len(each) + 1))] for key, each in words.items()
    }
    for number in range(len(library.posts()), POSTS):
        language = "ko" if number % 3 == 0 else "en"
        post = make_post(number, words[language], weights[language], language)
        claims = [
            Claim(
                text=block.text, evidence=[block.id], spans=[block.span], verdict="supported", checked_by=[]
            )
            for block in post.blocks[::6]
        ]
        markdown = "\n\n".join(claim.text for claim in claims)
        library.save(Summary(article=post, language=language, tldr=claims, sections=[], markdown=markdown))


def main(folder: str, scratch: str) -> None:
    fill(library := Store(Path(folder)))
    variables = os.environ | {"PYTHONPYCACHEPREFIX": f"{scratch}/bytecode", "PYTHONDONTWRITEBYTECODE": ""}

    def start_up() -> float:
        command = ["-m", "reread", "library", "search", "cache"]
        return run(command, scratch, variables | {"REREAD_DATA_DIR": f"{scratch}/empty"})[0]

    def search(query: str) -> float:
        command = [sys.executable, "-c", SEARCH, query]
        return float(subprocess.check_output(command, env=variables | {"REREAD_DATA_DIR": folder}))

    start_up()  # writes the bytecode
    rounds = [[start_up(), *map(search, QUERIES.values())] for _ in range(ROUNDS)]
    medians = [*map(statistics.median, zip(*rounds, strict=True))]
    names = ["Start-up: the whole command on an empty library", *QUERIES]
    print_table(
        ["Search", "Milliseconds", "Ratio"],
        [[name, round(1000 * each), each / medians[0]] for name, each in zip(names, medians, strict=True)],
    )
    size, [summary, *_] = library.path.stat().st_size, library.summaries(number := library.posts(1)[0].number)
    began = time.perf_counter()
    library.remove([number])
    removed = time.perf_counter()
    library.save(summary)
    print(
        f"\n{POSTS:,} posts take {size / 1e6:.0f} MB. "
        f"Removing one takes {(removed - began) / medians[0]:.1f} "
        f"start-ups, and saving one {(time.perf_counter() - removed) / medians[0]:.3f}."
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(str(Path(sys.argv[1]).absolute()) if sys.argv[1:] else temporary, temporary)
