"""Images with their real addresses, without avatars, icons and tracking pixels."""

import re
from urllib.parse import quote

from lxml.html import HtmlElement

from reread.sources.addresses import absolute
from reread.sources.markup.trees import drop, names, number, replace

_LAZY = ("data-lazy-src", "data-src", "data-original", "data-lazy", "data-actualsrc", "data-original-src")
_SETS = ("data-lazy-srcset", "data-srcset", "srcset")
_CANDIDATE = re.compile(r"([^\s,]\S*?),*+(?:\s+([\d.]+)[wx]|(?=\s)|$)")
_PLACEHOLDER = re.compile(
    r"^data:|(?:placeholder|spacer|blank|lazy|loading|transparent)[^/]{0,80}\.(?:gif|svg|png)"
)
_NOT_A_FIGURE = re.compile(r"avatar|author[-_]?(?:photo|image|img|pic)|profile[-_]?(?:photo|image|img|pic)\b")
_TRACKER = re.compile(
    r"gravatar\.com/|/avatars?/|/(?:pixel|spacer|blank|1x1|clear)\.(?:gif|png)|facebook\.com/tr\b"
)
_EMOJI = re.compile(r"emoji|smil(?:ey|ie)")
_ICON_PIXELS = 32


def tidy_images(tree: HtmlElement, base: str) -> None:
    for fallback in tree.xpath("//body//noscript[.//img][not(ancestor::noscript)]"):
        _use_fallback(fallback)
    for image in tree.xpath("//*[@thumburl]"):
        # Naver's older editor leaves the size for a script to append.
        image.tag = "img"
        image.set("src", re.sub(r"type=$", "type=w800", image.get("thumburl")))
    for image in list(tree.iter("img", "amp-img")):
        source, alt = _address(_source(image), base), image.get("alt", "").strip()
        sizes = [number(image.get(side), 1000) for side in ("width", "height")]
        label, is_icon = names(image), max(sizes) <= _ICON_PIXELS or min(sizes) <= 2
        if _EMOJI.search(label):
            replace(image, alt)
        elif not source or is_icon or _NOT_A_FIGURE.search(label) or _TRACKER.search(source):
            drop(image)
        else:
            image.tag = "img"
            image.set("src", source)


def _use_fallback(noscript: HtmlElement) -> None:
    """A lazy image is often repeated for browsers without scripts. Keep one of the two."""
    twin = noscript.getprevious() if noscript.getprevious() is not None else noscript.getnext()
    images = [] if twin is None else list(twin.iter("img"))
    if len(images) == 1 and not _PLACEHOLDER.search(_source(images[0]) or "data:"):
        drop(noscript)
    elif (image := noscript.find(".//img")) is not None:
        replace(noscript, image)


def _source(image: HtmlElement) -> str:
    sets = [image.get(name) for name in _SETS]
    if (picture := image.getparent()) is not None and picture.tag in ("picture", "source"):
        sets += picture.xpath(
            "ancestor-or-self::picture[1]//source/@*[name()='srcset' or name()='data-srcset']"
        )
    largest = [
        max(found, key=lambda each: number(each[1]))[0]
        for each in sets
        if (found := _CANDIDATE.findall((each or "")[:10_000]))
    ]
    # The fallback beside a set is often its smallest member; in a `picture` it is the original.
    own = sum(bool(_CANDIDATE.search(image.get(name, ""))) for name in _SETS)
    choices = [*map(image.get, _LAZY), *largest[:own], image.get("src"), *largest[own:]]
    sources = [choice.strip() for choice in choices if choice and choice.strip()]
    return next((each for each in sources if not _PLACEHOLDER.search(each)), sources[-1] if sources else "")


def _address(source: str, base: str) -> str:
    """Absolute where that is possible. The image beside a local file keeps its relative path."""
    is_saved_by_a_browser = re.match(r"\./[^/]+_files/", source)
    if not source or (base and not is_saved_by_a_browser) or re.match(r"[^/]*:|[/\\]{2}", source):
        return source and absolute(source, base)
    return quote(source, safe="%/?=&")
