"""Posts for tests: the bundled examples, and made-up ones of any size."""

import random
from pathlib import Path

from reread.graphs.values import Article, Block

ROOT = Path(__file__).parent.parent
ENGLISH = str(ROOT / "examples/retries.md")
KOREAN = str(ROOT / "examples/cache-ko.md")


def article(*blocks, **fields):
    """From strings: `## x` is a heading, `- x` a list, and anything else a paragraph. A dict is a block."""
    made = []
    for number, block in enumerate(blocks, 1):
        if isinstance(block, str):
            level = len(block) - len(block.lstrip("#"))
            kind = "heading" if level else "list" if block.startswith("- ") else "paragraph"
            text = block.lstrip("#- ").replace("\n- ", "\n").replace("`", "")
            block = {"kind": kind, "text": text, "markdown": block, "level": level}
        made.append(Block(id=f"b{number}", **block))
    return Article(**{"title": "A post", **fields}, blocks=made)


def prose(sentences, seed=0):
    """Ten words a sentence, and no two sentences alike."""
    pick = random.Random(seed).choice

    def word():
        return "".join(pick("bdfgklmprstv") + pick("aeiou") for _ in range(3))

    return " ".join(
        f"The {word()} {word()} feeds a {word()} {word()} with {word()} {word()}." for _ in range(sentences)
    )


def long_article(sections, paragraphs=5):
    """Fifty words a paragraph."""
    blocks = []
    for section in range(sections):
        blocks.append(f"## {prose(1, f'heading {section}').split()[1].title()}")
        blocks += [prose(5, f"{section} {paragraph}") for paragraph in range(paragraphs)]
    return article(*blocks)


def page(post):
    """An article as a web page."""
    tags = {"heading": "h2", "paragraph": "p"}
    body = "".join(f"<{tags[b.kind]}>{b.text}</{tags[b.kind]}>" for b in post.blocks if b.kind in tags)
    head = f'<meta charset="utf-8"><title>{post.title}</title>'
    return f"<html><head>{head}</head><body><article><h1>{post.title}</h1>{body}</article></body></html>"
