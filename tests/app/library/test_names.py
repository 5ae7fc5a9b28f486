import re
from itertools import islice

import pytest
from hypothesis import example, given, strategies as st

from reread.graphs.values import Article
from reread.library.names import names_for
from reread.library.seal import seal_of, sealed
from reread.sources.addresses import page_key


def names(title):
    return list(islice(names_for(Article(title=title, url="https://www.blog.example/p", blocks=[])), 3))


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Retries: why not? | Ann's blog", "Retries - why not - Ann's blog"),
        ("[Spring] 캐시/락 정리 #2", "Spring 캐시 락 정리 2"),
        ("../../.ssh/keys", "ssh keys"),
        ("README", "README (blog.example)"),
        ("CON.txt and more", "CON txt and more"),
        ("Node.js at 99.9%", "Node.js at 99.9%"),
        ("???", "Untitled (blog.example)"),
    ],
)
def test_a_name_reads_as_the_title(title, name):
    assert names(title)[0] == name


@given(
    st.text(max_size=300)
    | st.lists(st.sampled_from([*"./\\ -:\u202e한", "nul", "COM1", "😀" * 40])).map("".join)
)
@example("NUL:.0")
def test_any_title_gives_names_that_every_system_takes(title):
    for name in names(title):
        assert re.fullmatch(r'[^ .~-][^\\/:*?"<>|#^\[\]]*(?<![ .])', name)
        assert name.isprintable()
        assert not re.match(r"(?i)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *\.", f"{name}.md")
        assert len(f"{name}-images".encode()) < 255
    assert len(set(names(title))) == 3


@pytest.mark.parametrize(
    ("other", "is_same"),
    [
        ("http://WWW.blog.example:80/글/?b=2&a=1#top", True),
        ("https://blog.example/%ea%b8%80?a=1&utm_medium=x&b=2&gclid=y&ref=news.example", True),
        ("https://blog.example/글?a=1&b=2&source=rss----1", True),
        ("https://blog.example/글?a=1&b=3", False),
        ("https://blog.example/글?a=1&b=2&ref=v2", False),
        ("https://blog.example/글?a=1&b=2&uid=7", False),
        ("https://blog.example/%b1%db?a=1&b=2", False),
        ("https://blog.example:8443/글?a=1&b=2", False),
        ("https://blog.example@evil.example/글?a=1&b=2", False),
        ("https://blog.example/글%3Fa=1&b=2", False),
    ],
)
def test_which_addresses_are_one_page(other, is_same):
    assert (page_key(other) == page_key("https://blog.example/글?a=1&b=2")) == is_same


@given(st.text("ab -\n:"), st.integers(0), st.sampled_from("xy#"))
def test_any_added_letter_breaks_a_seal(body, at, letter):
    note = sealed(f"---\ntitle: A\nreread_format: 1\n---\n{body}", "md", "0" * 16, "model")
    at %= len(note) + 1
    broken = seal_of(note[:at] + letter + note[at:])
    assert (seal_of(note).is_intact, bool(broken and broken.is_intact)) == (True, False)


@pytest.mark.parametrize("query", ["r=1abc&utm_medium=web", "source=friends_link&sk=0a", "m=1"])
def test_a_share_link_is_its_post_where_the_path_names_it(query):
    assert page_key(f"https://m.blog.example/p/why-we-retry?{query}") == page_key(
        "https://blog.example/p/why-we-retry"
    )
    assert page_key(f"https://blog.example/view?{query}") != page_key("https://blog.example/view")
