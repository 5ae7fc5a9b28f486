"""Whether follow-ups do what was asked. Each is said after its own opening messages, in a new conversation.

python -m benchmarks.follow_ups [--show]

It uses the configured model, at the least cost: `depth="quick"`, with no critic and no local judge.
"""

import argparse
import re
import tomllib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt

import reread
from reread.graphs.text import count_words, detect_language
from tests.doubles.server import Site

HERE = Path(__file__).parent
POSTS = {
    "retries": HERE.parent / "examples/retries.md",
    "cache": HERE.parent / "examples/cache-ko.md",
    "hedging": HERE / "follow_ups_post.md",
}


def faults(case: dict[str, Any], conversation: reread.Conversation, result: Any) -> Iterator[str]:
    kind = type(result).__name__.lower()
    if kind != case["result"]:
        yield f"it is a {kind}"
        return
    *earlier, last = conversation.turns
    before = next((turn for turn in reversed(earlier) if turn.request.writes == last.request.writes), last)
    words = count_words(last.text)
    if kind == "answer":
        cited = {id_ for claim in result.claims if claim.verdict != "unsupported" for id_ in claim.evidence}
        posts = {source.url.rpartition("/")[2] for source in result.sources if source.id in cited}
        is_of_posts = posts >= set(case["posts"])
    else:
        posts = {one.url.rpartition("/")[2] for one in getattr(result, "articles", None) or [result.article]}
        is_of_posts = posts == set(case["posts"])
    if not is_of_posts:
        yield f"it is of {sorted(posts)}"
    growth = words / count_words(before.text)
    if {"shorter": growth > 0.9, "longer": growth < 1.1}.get(case.get("length", "")):
        yield f"it is {growth:.2f} times as long"
    if words > case.get("most_words", words):
        yield f"it has {words} words"
    if (language := detect_language(last.text)) != case.get("language", language):
        yield f"it is in {language}"
    if (style := _style(result)) != case.get("style", style):
        yield f"its style is {style}"
    if not any(phrase.casefold() in last.text.casefold() for phrase in case.get("mentions", [""])):
        yield f"it says none of {case['mentions']}"


def _style(result: Any) -> str:
    """As it reads, whatever was asked for. A table of the post's own may stand in any style."""
    kinds = {element.kind for section in getattr(result, "sections", []) for element in section.layout}
    if "table" not in kinds and not re.search(r"(?m)^[> ]*(?:-|\d+\.) ", result.markdown):
        return "prose"
    return "notes" if result.markdown.count("\n## ") > 1 else "brief"


def page(post: reread.Article) -> str:
    body = MarkdownIt().enable("table").render(post.markdown)
    return f'<html><meta charset="utf-8"><title>{post.title}</title><article>{body}</article></html>'


def play(case: dict[str, Any], pages: dict[str, str]) -> tuple[list[str], str, str]:
    """What was wrong, how the follow-up was routed, and the reply."""
    conversation = reread.Conversation(depth="quick", critic="offline", judge="rules", save=False)
    with Site(pages) as site:
        addresses = {name: f"{site.url}/{name}" for name in POSTS}
        try:
            for message in [*case["before"], case["say"]]:
                result = conversation.send(message.format(**addresses))
        except reread.RereadError as error:
            return [str(error)], "", ""
    paths = [request.path for request in site.requests]
    twice = ["a post was fetched twice"] * (len(paths) > len(set(paths)))
    return [*faults(case, conversation, result), *twice], conversation.turns[-1].request.reason, str(result)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", action="store_true", help="print each reply")
    shows = parser.parse_args().show
    cases = tomllib.loads((HERE / "follow_ups.toml").read_text(encoding="utf-8"))["case"]
    pages = {f"/{name}": page(reread.read(path)) for name, path in POSTS.items()}
    with ThreadPoolExecutor(len(cases)) as pool:
        outcomes = list(pool.map(lambda case: play(case, pages), cases))
    for case, (wrong, reason, reply) in zip(cases, outcomes, strict=True):
        print("WRONG" if wrong else "right", repr(case["say"]), "; ".join(wrong), f"[{reason}]")
        if shows:
            print(reply)
    routed = sum(reason.startswith("The model") for _, reason, _ in outcomes)
    print(f"{sum(not wrong for wrong, _, _ in outcomes)} of {len(cases)} right; {routed} took a routing call")


if __name__ == "__main__":
    main()
