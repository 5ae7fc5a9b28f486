"""Change a number, name, negation or direction in sentences of real posts, and count what the rules flag.

python -m benchmarks.planted_errors --data DIR [--seed N] [--show]
"""

import argparse
import random
import re
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.data import print_table, rows
from benchmarks.faithful_sentences import read_post, sentences
from reread.graphs.checking import Checker
from reread.graphs.text import TEX, URL, count_words, split_sentences
from reread.graphs.values import RereadError

SETS = {"en": ["lilianweng", "iclr", "wcxb"], "ko": ["mingrammer", "subicura", "naver", "tistory"]}
POSTS_A_SET = 12
SENTENCES_A_KIND = 6

FOREIGN_NAMES = ["Oracle", "Lisbon", "Hoffmann", "Samsung", "Erlang", "Amazon", "Okafor", "Toronto", "IBM"]
HANGUL_NAMES = """파이썬 도커 구글 비트코인 네이버 쿠버네티스 리눅스
    안드로이드 아이폰 레디스 깃헙 서울 한국 러스트""".split()  # noqa: SIM905
NEGATIONS = {
    "en": [
        (r"\b(is|are|was|were|does|do|did|will|should|has|have) not\b(?! only)", r"\1"),
        (r"\b(is|are|was|were|does|do|did|should|has|have)n['’]t\b", r"\1"),
        (r"\bcan(?:not|['’]t)\b", "can"),
        (r"\bnever ", ""),
        (r"\b(is|are|was|were|will|should|must)\b", r"\1 not"),
        (r"\bcan\b", "cannot"),
    ],
    "ko": [
        (r"하지 않습니다", "합니다"), (r"하지 않는다", "한다"), (r"되지 않습니다", "됩니다"),
        (r"없(습니다|다)", r"있\1"), (r"있(습니다|다)", r"없\1"), (r"(?<=\w)합니다", "하지 않습니다"),
        (r"(?<=\w)한다", "하지 않는다"), (r"(?<=\w)됩니다", "되지 않습니다"), (r"(?<=\w)된다", "되지 않는다"),
        (r"(?<=\w)했(습니다|다)", r"하지 않았\1"), (r"(?<=\w)입니다", "이 아닙니다"),
        (r"(?<=\w)이다", "이 아니다"),
    ],
}  # fmt: skip
OPPOSITES = {
    "increase": "decrease", "higher": "lower", "faster": "slower", "better": "worse", "larger": "smaller",
    "증가": "감소", "빠르": "느리", "높": "낮",
}  # fmt: skip
FRAMES = {"en": "According to the post, {}", "ko": "글에 따르면 {}"}


def names_in(text: str) -> list[str]:
    """Words that have a capital inside a sentence and never go without one, and well-known Korean names."""
    capitalised = set(re.findall(r"(?<=[a-z,가-힣] )[A-Z][A-Za-z]{2,}(?![A-Za-z\d_])", text))
    lower = set(re.findall("[a-z]+", text))
    return sorted({n for n in capitalised if n.lower() not in lower} | {n for n in HANGUL_NAMES if n in text})


def plant(
    sentence: str, language: str, own_names: list[str], dice: random.Random
) -> Iterator[tuple[str, str]]:
    """Each kind of error that fits the sentence, with the sentence so changed."""
    if numbers := list(re.finditer(r"(?<![A-Za-z\d.,_-])\d+(?:[.,]\d+)*(?![.)] )", sentence)):
        number = dice.choice(numbers)
        at = dice.choice([at for at in range(*number.span()) if sentence[at].isdigit()])
        digit = dice.choice([digit for digit in "123456789" if digit != sentence[at]])
        yield "number", sentence[:at] + digit + sentence[at + 1 :]
    if named := [name for name in own_names if re.search(rf"(?<![A-Za-z가-힣]){name}(?![A-Za-z])", sentence)]:
        name = dice.choice(named)
        foreign = FOREIGN_NAMES if name.isascii() else HANGUL_NAMES
        for kind, pool in (("new name", set(foreign) - set(own_names)), ("name from the post", own_names)):
            if others := sorted(n for n in pool if n.isascii() == name.isascii() and n not in sentence):
                yield (
                    kind,
                    re.sub(rf"(?<![A-Za-z가-힣]){name}(?![A-Za-z])", dice.choice(others), sentence, count=1),
                )
    for pattern, replacement in NEGATIONS[language]:
        if re.search(pattern, sentence):
            yield "negation", re.sub(pattern, replacement, sentence, count=1)
            break
    for word, opposite in (pair for pair in OPPOSITES.items() for pair in (pair, pair[::-1])):
        if re.search(rf"\b{word}", sentence):
            yield "opposite", re.sub(rf"\b{word}", opposite, sentence, count=1)
            break


def copied(data: Path, dice: random.Random) -> Iterator[tuple[str, str, str, str, Checker, list[str]]]:
    for language, sets in SETS.items():
        for table in (rows(data, f"pages/{name}") for name in sets):
            for row in dice.sample(table, min(POSTS_A_SET, len(table))):
                try:
                    article = read_post(data, row)
                except RereadError:
                    continue
                if article.language != language:
                    continue
                prose = [block for block in article.body if block.is_prose]
                own_names, checker = names_in(" ".join(b.text for b in prose)), Checker(article, language)
                kinds = defaultdict(list)
                for block in prose:
                    for text in split_sentences(block.text):
                        if 6 <= count_words(text) <= 45 and not (TEX.search(text) or URL.search(text)):
                            framed = ("untouched, framed", FRAMES[language].format(text))
                            for kind, changed in [
                                ("untouched", text),
                                framed,
                                *plant(text, language, own_names, dice),
                            ]:
                                kinds[kind].append((changed, block.id))
                for kind, found in kinds.items():
                    for text, cited in dice.sample(found, min(SENTENCES_A_KIND, len(found))):
                        yield "copied", language, kind, text, checker, [cited]


def reworded(data: Path, dice: random.Random) -> Iterator[tuple[str, str, str, str, Checker, list[str]]]:
    """The same errors in freely worded sentences that pass without them."""
    for name, label in (("paraphrases", "paraphrased"), ("korean_sentences", "translated")):
        faithful = list(sentences(data, name))
        for text, language, cites, checker, _ in faithful:
            claim = checker.check(text, cites)
            if claim.verdict == "supported" or claim.is_unjudged:
                own_names = names_in(" ".join(other.text for other in faithful if other.checker is checker))
                for kind, changed in plant(text, language, own_names, dice):
                    yield label, language, kind, changed, checker, cites


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", action="store_true", help="print each miss and false alarm")
    arguments = parser.parse_args()
    dice, seconds = random.Random(arguments.seed), 0.0
    results = defaultdict(list)
    for source in (copied, reworded):
        for wording, language, kind, text, checker, cites in source(arguments.data, dice):
            start = time.process_time()
            claims = checker.check(text, cites), checker.check(text)
            seconds += time.process_time() - start
            flags = [claim.verdict != "supported" and not claim.is_unjudged for claim in claims]
            results[wording, language, kind].append([*flags, claims[0].verdict == "unsupported"])
            if arguments.show and flags[0] == kind.startswith("untouched"):
                print(f"{wording} {kind}: {text}\n    {claims[0].passage}\n    {claims[0].reason}")
    print_table(
        ["Wording", "Language", "Error", "Sentences", "Flagged", "Flagged without citation", "Unsupported"],
        [
            [*key, len(f), *(sum(c) / len(f) for c in zip(*f, strict=True))]
            for key, f in sorted(results.items())
        ],
    )
    print(f"\n{500 * seconds / sum(map(len, results.values())):.1f} ms of CPU a sentence, indexing included.")


if __name__ == "__main__":
    main()
