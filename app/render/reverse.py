"""The way back: the sentences of a summary in plain text or Markdown, be it reread's or anyone's."""

import re
from itertools import pairwise
from urllib.parse import unquote

from lxml.html import HtmlElement
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from reread.graphs.checking.lexicon.chatter import is_chatter
from reread.graphs.text import split_sentences
from reread.graphs.text.addresses import site_of
from reread.graphs.values import Article, image_of, row_text
from reread.render.wording import LANGUAGES, labels

_CITATION = re.compile(r" ?\[(?:\^?\d+(?:[,–-] ?\d+)*|b\d+(?:, ?b\d+)*|↗)\](?![^\s.,;:\[]| [a-z])| ?↗")
_LABEL = re.compile(r"(?i)^(?:tl;?dr|summary|요약)\s*:\s*|^[•·‣▪]\s*")


def _any_label(*keys: str) -> str:
    """A pattern for these labels of the renderer's, in any language and with anything filled in."""
    texts = (re.escape(labels(language)[key]) for language in LANGUAGES for key in keys)
    return "(?:" + re.sub(r"\\{\w+\\}", ".*", "|".join(texts)) + ")"


# What reread itself adds to a summary. When a label is reworded, stored notes need its old form here.
_OLD_BACKGROUND = (
    r"Background from the web \(not from the post, not checked\)|웹에서 찾은 배경 자료 \(원문에 없으며 .*\)"
)
_NOTICES = ("quotes", "gap", "focus", "no_focus", "preview", "missing_pages")
_ADDED = re.compile(
    rf" ?\*\({_any_label('doubtful')}\)\*|^\*{_any_label(*_NOTICES)}\*$"
    rf"|^## (?:{_any_label('background')}|{_OLD_BACKGROUND})\n\n(?:- .*\n)+"
    rf"|^---\n\n\*.*{_any_label('checked', 'offline', 'unwritten', 'only_quotes')}.*\*$",
    re.MULTILINE,
)
_ADDED_TO_REPORT = "#source, header, footer, aside, details, .notice, .finding, .block[lang]"


def trim_report(page: HtmlElement) -> None:
    """Leave only the summary of reread's own HTML report, without the post and the verdicts beside it."""
    if not page.xpath("//main[@id='summary']/following-sibling::aside[@id='source']"):
        return
    for added in page.cssselect(_ADDED_TO_REPORT):
        added.drop_tree()
    for marks in page.cssselect(".marks"):
        marks.clear(keep_tail=True)
        marks.tag = "br"  # where a sentence ends, with or without a full stop
    for formula in page.cssselect(".formula"):
        tex = formula.get("data-tex")
        formula.clear(keep_tail=True)
        formula.text = f"${tex}$"


def sentences_of(summary: str, article: Article) -> list[str]:
    """What it asserts: not its front matter, headings, byline, materials, citations or footnotes."""
    summary = _ADDED.sub("", summary.removeprefix("\ufeff").replace("\r\n", "\n").lstrip())
    for block in article.blocks:
        if block.is_material:
            summary = summary.replace(f"\n\n{block.markdown}\n", "\n\n")
        if image := image_of(block):
            # A saved note may point at the picture on disk instead.
            saved = rf"\n\n{re.escape(image.before)}(?!//)[^\s():]+{re.escape(image.after)}\n"
            summary = re.sub(saved, "\n\n", summary)

    addresses = {_page(article.url), *(_page(link.url) for block in article.blocks for link in block.links)}
    found, in_footnotes, rows = [], False, list[list[str]]()
    for opening, token in pairwise(_parser().parse(summary)):
        in_footnotes |= token.type == "footnote_block_open"
        if token.type == "tr_open":
            rows.append([])
        elif opening.type in ("th_open", "td_open"):
            rows[-1].append(" ".join(_lines(token.children or [], addresses)))
        elif token.type == "table_close":
            found += [row_text(rows[0], cells) for cells in rows[1:]]
            rows = []
        elif opening.type == "paragraph_open" and not in_footnotes:
            for line in _lines(token.children or [], addresses):
                if not _is_byline(line, article):
                    found += [_unquoted(sentence) for sentence in split_sentences(_LABEL.sub("", line))]
    return [sentence for sentence in found if not is_chatter(sentence, article.title)]


def _parser() -> MarkdownIt:
    # Without HTML blocks and indented code, no sentence of a plain text can go unchecked by accident.
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("code")
    parser.use(front_matter_plugin).use(footnote_plugin, inline=False)
    return parser.use(dollarmath_plugin, allow_space=False, allow_digits=False)


def _lines(inline: list[Token], addresses: set[str]) -> list[str]:
    """The text of a paragraph. A line break after a citation or a full stop ends a sentence; others wrap."""
    text, link_start, target = "", 0, ""
    for token in inline:
        match token.type:
            case "text":
                text += token.content
            case "code_inline":
                text += f"`{token.content}`"
            case "math_inline":
                text += f"${token.content}$"
            case "softbreak":
                text += " "
            case "hardbreak":
                text += "\n"
            case "footnote_ref":
                text += "\r"
            case "link_open":
                link_start, target = len(text), str(token.attrs["href"])
            case "link_close" if text[link_start:] == "↗":
                text = text[:link_start].rstrip() + "\r"
            case "link_close" if text[link_start:].isdecimal() and re.search(r"[.!?] ?$", text[:link_start]):
                text = text[:link_start]
            case "link_close" if _page(target) not in addresses and target != text[link_start:]:
                text = f"{text[:link_start]}[{text[link_start:]}]({target})"  # for the rules to find
    text = re.sub(r"\r(?= ?[^\W가-힣a-z]| [“`가-힣])| (?=[•‣▪] )", "\n", _CITATION.sub("", text))
    return [line.strip() for line in text.replace("\r", "").splitlines()]


def _page(address: str) -> str:
    return unquote(address).partition("#")[0].rstrip("/")


def _is_byline(line: str, article: Article) -> bool:
    parts = line.replace("`", "").split(" · ")
    known = {site_of(article.url), article.file, article.author, article.date, article.title}
    is_known = parts[0] in known or re.sub(r":\d+$", "", parts[0]) in known  # older notes give a port
    return set(parts[1:]) <= known and (is_known or (len(parts) > 1 and " " not in parts[0]))


def _unquoted(sentence: str) -> str:
    return sentence[1:-1] if re.fullmatch("“[^“”]*”", sentence) else sentence
