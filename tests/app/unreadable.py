"""Replies that hold no post, each with words of its cause. The command's remedy for each names a flag."""

from tests.app.sources.test_fetch import reply

FEED = "<rss version='2.0'><channel><item><link>/post</link></item></channel></rss>"
UNREADABLE = {
    "feed": (FEED, "is a feed"),
    "refusal": (reply(status=403), "HTTP 403"),
    "throttled": (reply(status=429, Retry_After=3600), "HTTP 429"),
    "loop": (reply(status=302, Location="/post"), "without end"),
    "scripts": ("<html><body><p>Please enable JavaScript</p><script></script></body></html>", "by scripts"),
}
