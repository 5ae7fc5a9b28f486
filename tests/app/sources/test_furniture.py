import pytest

from reread.sources.formats import read_bytes

PLACES = ["harbour", "market", "station", "bridge", "library", "school", "museum", "airport"]
PARAGRAPHS = [
    f"<p>The line to the {place} opened in its {n}th year, and the trams, which were new then, ran full.</p>"
    for n, place in enumerate(PLACES, 4)
]


def text_with(middle="", end="", paragraphs=PARAGRAPHS):
    body = "".join([*paragraphs[:4], middle, *paragraphs[4:], end])
    page = f"<html><body><main><article><h1>Trams</h1>{body}</article></main></body></html>"
    article = read_bytes(page.encode(), url="https://blog.example/trams")
    text = "\n".join(block.text for block in article.blocks)
    assert all(place in text for place in PLACES)
    return text


def card(site, title):
    link = f'<a href="https://{site}/{len(title)}">'
    return f'<div>{link}<img src="/{len(title)}.jpg"></a><h3>{link}{title}</a></h3><p>A ranking.</p></div>'


@pytest.mark.parametrize(
    "furniture",
    [
        f"<section>{card('blog.example', 'Forklifts')}{card('www.blog.example', 'My forklifts')}</section>",
        '<div><b>Related stories</b><ul><li><a href="/a">Forklifts</a> by Ann</li></ul></div>',
        '<div><h4>함께 읽으면 좋은 글</h4><p><a href="/a">forklifts 고르는 법</a></p></div>',
        '<p><a href="/a">THESE ARE THE BEST FORKLIFTS OF THE YEAR</a></p>',
        '<div class="authorBio"><p>Ann has for a very long time had a lot to say on forklifts.</p></div>',
    ],
)
def test_what_leads_to_other_posts_stays_out(furniture):
    assert "forklifts" not in text_with(furniture).lower()


@pytest.mark.parametrize(
    "content",
    [
        '<aside role="note"><img src="/i.png"><ul><li>Mind the <a href="/g">gap</a>.</li></ul></aside>',
        '<aside class="admonition"><ul><li><a href="/gap">Mind the gap</a></li></ul></aside>',
        '<div class="social-media-embed"><blockquote><p>Mind the gap, all.</p></blockquote></div>',
        '<div class="disclosure"><p>Mind the gap, as it is wide at a few of the old stops.</p></div>',
        "<h2>Recommended</h2><pre>Mind the gap</pre>",
    ],
)
@pytest.mark.parametrize("place", ["middle", "end"])
def test_callouts_and_embeds_stay_in(content, place):
    assert "Mind the gap" in text_with(**{place: content})


@pytest.mark.parametrize(
    "plea",
    [
        "If you liked this, subscribe to my newsletter for more on forklifts.",
        "© 2025 Forklifts Weekly. All rights reserved.",
        "forklifts 글이 도움이 되었다면 공감 버튼을 눌러 주세요.",
    ],
)
def test_a_plea_goes_only_from_the_edge(plea):
    assert (plea in text_with(end=f"<p>{plea}</p>"), plea in text_with(f"<p>{plea}</p>")) == (False, True)


def test_a_product_that_links_to_a_shop_stays_in():
    assert "Forklifts" in text_with(
        card("shop.example", "Forklifts").replace("</h3>", " for sale here now</h3>")
    )


def test_a_post_about_its_newsletter_keeps_its_ending():
    about = [paragraph.replace("The line", "In our newsletter the line") for paragraph in PARAGRAPHS]
    assert "doubled" in text_with(end="<p>So our newsletter doubled.</p>", paragraphs=about)


def test_a_gallery_gives_each_caption_once():
    caption = "A green tram of the first series climbs the hill behind the old depot."
    slide = f'<figure><img src="/a.jpg"><figcaption>{caption}</figcaption></figure><p>Image 1 of 2</p>'
    text = text_with(slide * 2)
    assert (text.count(caption), "Image 1" in text) == (1, False)


@pytest.mark.parametrize("name", ["footnotes", "post-footer", "references"])
def test_notes_that_the_text_points_at_stay_in(name):
    marked = [PARAGRAPHS[0].replace("</p>", '<sup><a href="#n1">1</a></sup></p>'), *PARAGRAPHS[1:]]
    notes = (
        f'<div class="{name}"><ol><li id="n1"><a href="https://other.example/">Gap report</a></li></ol></div>'
    )
    assert "Gap report" in text_with(end=notes, paragraphs=marked)


def test_notions_blocks_keep_their_kinds():
    kinds = ["header", "text", "bulleted_list", "quote"]
    blocks = "".join(
        f'<div class="notion-{kind}-block"><div><div>A {kind}.</div></div></div>' for kind in kinds
    )
    page = f'<html><title>Trams</title><div class="notion-page-content">{blocks}</div></html>'
    assert [block.kind for block in read_bytes(page.encode()).blocks] == [
        "heading",
        "paragraph",
        "paragraph",
        "quote",
    ]


@pytest.mark.parametrize(
    "ending",
    [
        "In the end, only 3% of trial users subscribe to the paid plan.",
        "So the alert is in your inbox within 4 seconds instead of 90.",
        "The vendor had to contact us twice about the fares.",
        'The court held that the phrase "all rights reserved" has no legal effect.',
        "결국 구독 해지율은 1%로 줄었습니다. 알림을 받으려면 이벤트를 구독해 주세요.",
    ],
)
def test_an_ending_that_only_has_a_pleas_words_stays(ending):
    assert ending in text_with(end=f"<p>{ending}</p>")


def test_a_reading_list_stays():
    items = "".join(f'<li><a href="https://books.example/{n}">Tramways, volume {n}</a></li>' for n in (1, 2))
    assert "Tramways, volume 2" in text_with(f"<h2>Recommended reading</h2><ul>{items}</ul>")
