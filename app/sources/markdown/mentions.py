"""Tags that Markdown prose only speaks of, as in "put the <script> last". They are text.

Taken for an element, such a tag would vanish from its sentence, and some would take the post with them.
"""

import re
from html import escape

from lxml.html import defs
from markdown_it import MarkdownIt, rules_block, rules_inline

_RAW_TEXT = ("script", "style", "title", "textarea", "iframe", "xmp", "plaintext", "noembed", "noframes")
"""Nothing but its own end tag closes one of these."""
_ENGULFING = {*_RAW_TEXT, "pre", "noscript", "template", "select", "object", "video", "audio", "canvas"}
_ELEMENTS = defs.tags | _ENGULFING | {"details", "summary", "picture", "main", "dialog", "svg", "math"}
_TAG = re.compile(r"<(?P<end>/?)(?P<name>[A-Za-z][\w-]*+)(?P<attributes>[^<>]*+)>")
# Words, which are not code, after a space, punctuation or a Korean particle.
_PROSE = re.compile(
    r"(?: (?!<)|[,.:)?!’\"”]|'s|s\b|태그|요소|(?:[은는이가을를와과의에로도나]|에서|에는|으로|처럼)\s)"
    r"(?:(?![A-Za-z]\()[^\n<{}=])*+(?![{}=A-Za-z])|\Z"
)
_RAW_TAG = re.compile(rf"<(/?)({'|'.join(_RAW_TEXT)})(?=[\s>/])[^<>]*+>?", re.IGNORECASE)


def mentions_plugin(parser: MarkdownIt) -> None:
    parser.block.ruler.at("html_block", _block, {"alt": ["paragraph", "reference", "blockquote"]})
    parser.inline.ruler.at("html_inline", _inline)


def escape_unclosed(html: str) -> str:
    """The last resort, for a tag inside a block of HTML, where Markdown's rules do not look."""
    is_closed: dict[str, bool] = {}
    unclosed = []
    for tag in reversed(list(_RAW_TAG.finditer(html))):
        if not (tag[1] or tag[0].endswith("/>") or is_closed.get(tag[2].lower())):
            unclosed.append(tag)
        is_closed[tag[2].lower()] = bool(tag[1])
    pieces, end = [], 0
    for tag in reversed(unclosed):
        pieces += [html[end : tag.start()], escape(tag[0], quote=False)]
        end = tag.end()
    return "".join(pieces) + html[end:]


def _block(state: rules_block.StateBlock, line: int, last: int, silent: bool) -> bool:
    text, at = state.src, state.bMarks[line] + state.tShift[line]
    if text.startswith("<!--", at):
        if "last_comment_end" not in state.env:
            state.env["last_comment_end"] = text.rfind("-->")
        is_text = at > state.env["last_comment_end"]
    elif tag := _TAG.match(text, at):
        is_text = not tag["end"] and tag["name"].lower() in _ELEMENTS and _is_mentioned(tag)
    else:
        is_text = text.startswith(("<?", "<!["), at)
    return not is_text and rules_block.html_block(state, line, last, silent)


def _inline(state: rules_inline.StateInline, silent: bool) -> bool:
    if state.src[state.pos] != "<":
        return False
    if not (tag := _TAG.match(state.src, state.pos)):
        is_text = bool(re.match(r"<(?:\?|![^-])", state.src[state.pos : state.pos + 3]))
    elif tag["name"] not in _ELEMENTS:
        is_text = "=" not in tag[0]  # as in List<String>
    elif tag["name"] in ("title", "textarea") and "<svg" not in state.src[:1000]:
        is_text = True  # neither has a place inside a sentence
    else:
        is_text = _is_end_mentioned(tag) if tag["end"] else _is_mentioned(tag)
    return not is_text and rules_inline.html_inline(state, silent)


def _is_mentioned(tag: re.Match[str]) -> bool:
    name = tag["name"].lower()
    if name in ("br", "hr", "wbr") or tag["attributes"].endswith("/"):
        return False
    reads_as_word = not tag["attributes"] and bool(_PROSE.match(tag.string, tag.end()))
    if name in _ENGULFING:
        return reads_as_word or not _is_closed(tag)
    return reads_as_word and not _is_closed(tag)


def _is_closed(tag: re.Match[str]) -> bool:
    """Whether the next tag of its name is an end tag, and not one that is quoted as code."""
    following = re.compile(rf"(?i)(`?)<(/?){tag['name']}[\s>]|\n```").search(tag.string, tag.end())
    return bool(following and following[2] and not following[1])


def _is_end_mentioned(tag: re.Match[str]) -> bool:
    """An end tag is what its start tag is. One that has none in its paragraph is text if it stands apart."""
    text, name = tag.string, tag["name"]
    start = text.rfind(f"<{name}", text.rfind(tag[0], 0, tag.start()) + 1, tag.start())
    if start >= 0 and (opening := _TAG.match(text, start)):
        return _is_mentioned(opening)
    is_in_sentence = tag.end() < len(text) and bool(_PROSE.match(text, tag.end()))
    return name != "br" and is_in_sentence and text[tag.start() - 1 : tag.start()] == " "
