"""The name of a site, which both reading and rendering go by."""

from urllib.parse import urlsplit


def site_of(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").removeprefix("www.")
    except ValueError:  # an article may be built with any address
        return url
