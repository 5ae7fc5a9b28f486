"""The parts of a web address."""

import re
from urllib.parse import urlsplit


def site_of(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").removeprefix("www.")
    except ValueError:  # an article may be built with any address
        return url


def without_login(url: str) -> str:
    return re.sub(r"(?<=//)[^/]*@", "", url, count=1)


def route_of(url: str) -> str:
    """The fragment, if it chooses a page of an app and not a place on one."""
    return found[0] if (found := re.search(r"#[/!]/?\w[^\s>\"']*", url)) else ""
