"""Markdown as people write it for a site generator, and text as they paste it."""

from textwrap import indent

import pytest
from hypothesis import given, strategies as st

from reread.sources.formats import read_bytes
from tests.app.sources.test_formats import texts

FRONT = "---\ntitle: Queues\nlimit: 38\n---\n\n"
TAGS = ["script", "style", "title", "iframe", "textarea", "noscript", "template", "select", "pre", "SCRIPT"]


def markdown(text, file="post.md"):
    return [block.markdown for block in read_bytes(text.encode(), file=file).blocks]


@pytest.mark.parametrize("name", [*TAGS, "div", "nav", "img", "table", "button", "xmp", "svg", "video"])
@pytest.mark.parametrize(
    "sentence",
    [
        "Put the <{0}> tag last.",
        "<{0}> tags go last.",
        "Put the\n<{0}> tag last.",
        "<{0}>는 마지막에 둡니다.",
        "It ends with </{0}> as a rule.",
    ],
)
def test_a_tag_that_prose_speaks_of_is_text(name, sentence):
    said = sentence.format(name)
    found = texts(f"{said}\n\n- {said.replace(chr(10), ' ')}\n\nThe **end** is `</{name}>`.", file="post.md")
    assert found == [said.replace("\n", " ")] * 2 + [f"The end is </{name}>."]


@pytest.mark.parametrize(
    "sentence",
    [
        "Wrap it in <script> and </script> as usual.",
        "<style> opens it and </style> closes it.",
        'Add <script src="a.js"> to the page.',
        "Write <title>My page</title> there.",
        "<!-- opens a comment.",
        "<?php opens a program.",
    ],
)
def test_a_real_script_further_on_does_not_close_it(sentence):
    source = f"First.\n\n{sentence}\n\nThe end.\n\n<script>\nrun()\n\nmore()\n</script>"
    assert texts(source, file="post.md") == ["First.", sentence, "The end."]


def test_real_elements_are_still_elements():
    source = (
        "<style> p { color: red } </style>\n\n"
        'Press <kbd>Tab</kbd>.<br> Then <iframe src="/a"></iframe>wait.\n\n'
        '<iframe src="/b" />\n\n<details>\n<summary>More</summary>\n\nInside.\n\n</details>\n\n'
        "<p>A <textarea> in HTML.</p>\n\n<!-- a\n\ndraft -->\n\nThe end."
    )
    assert texts(source, file="post.md") == [
        *("Press Tab.\nThen wait.", "More", "Inside.", "A <textarea> in HTML.", "The end.")
    ]


PIECES = [f"<{name}>" for name in TAGS] + ["{% if", "{{<", "{%", "<A {", "{/*", "{% comment %}", "\n", "\n\n"]


@given(st.lists(st.sampled_from([*PIECES, " a word ", "말"])), st.sampled_from(["post.md", "post.mdx"]))
def test_nothing_left_open_takes_the_rest_of_the_post(pieces, file):
    assert texts(f"{FRONT}{''.join(pieces)}\n\nThe **end**.", file=file)[-1] == "The end."


@pytest.mark.parametrize("file", ["", "post.txt", "post.MD"])
@pytest.mark.parametrize("front", ["\n---\ntitle: Queues\n---", "\ufeff \r\n\n---\n\ntitle: Queues\n---"])
def test_front_matter_after_a_blank_line(front, file):
    article = read_bytes(f"{front}\nIt grew.".encode(), file=file)
    assert (article.title, [block.text for block in article.blocks]) == ("Queues", ["It grew."])


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "{% highlight py linenos %}\n# a\nif a:\n    b\n{% endhighlight %}",
            ["```py\n# a\nif a:\n    b\n```"],
        ),
        ('{{< highlight go "linenos=table" >}}\na := 1\n{{< /highlight >}}', ["```go\na := 1\n```"]),
        (
            "{% codeblock lang:js %}\n{% raw %}{{ a }}{% endraw %}\n{% endcodeblock %}",
            ["```js\n{{ a }}\n```"],
        ),
        ("{% include ad.html\n  slot=1 %}\n\n{%- comment -%}\nA draft.\n{%- endcomment -%}", []),
        ('{{% notice title="주의" %}}\n운영에서는 금지.\n{{% /notice %}}', ["주의", "운영에서는 금지."]),
        ('{{< figure src="/a.png" caption="Load" >}}', ["![](/a.png)\n\n*Load*"]),
        ('See [one]({% post_url 2020-a %}) and [two]({{< ref "b.md" >}}).', ["See one and two."]),
        (
            "![]({{ site.baseurl }}/a.png)\n\nIt took {{ page.limit }}.\n{: .note}",
            ["![](/a.png)", "It took 38."],
        ),
        ("Write {% raw %}{% if a %}{% endraw %} there.", ["Write {% if a %} there."]),
        (":::tip\nRest.\n:::", ["Rest."]),
    ],
)
def test_a_generators_tags_go_and_what_they_hold_stays(source, expected):
    assert markdown(f"{FRONT}{source}\n\nThe end.") == [*expected, "The end."]


@pytest.mark.parametrize(
    "source",
    [
        "Write `{% include a.html %}` or `<Chart />` there.",
        "Vue fills {{ message }} in, and Django has a {% block %} tag.",
        "```jsx\nimport A from 'a'\n\n<A b={1} />\n{% if a %}\n```",
        "import duties rose, and $x^{{2}}$ fell.",
    ],
)
def test_a_post_about_templates_keeps_them(source):
    assert markdown(FRONT + source) == [source]


@pytest.mark.parametrize("file", ["post.MDX", "post.md", ""])
def test_mdx(file):
    source = (
        "import {\n  Tabs,\n  Tab\n} from './tabs'\nexport const meta = {\n  a: 1,\n\n  b: 2\n}\n\n"
        '{/* a draft */}\n\n<Tabs>\n  <Tab label="macOS" on={() => a > 1}>\n    Use **brew**.\n\n'
        "    ```sh\n    brew install {a}\n    ```\n  </Tab>\n</Tabs>\n\n<Chart\n  data={[{ a: 1 }]}\n/>\n\n"
        "<div style={{ margin: 0 }}>It took <Mark>{frontmatter.limit}</Mark> minutes.</div>"
    )
    expected = ["macOS", "Use **brew**.", "```sh\nbrew install {a}\n```", "It took 38 minutes."]
    assert markdown(FRONT + source, file) == expected


@pytest.mark.parametrize("file", ["", "post.txt"])
@pytest.mark.parametrize("prose", ["Run it like this:", "Run `it` like **this**:"])
@pytest.mark.parametrize(
    "code",
    [
        "# Install the tools\npip install requests flask\n# Start it\nflask run --port 80",
        "import os\n\n# 설정을 읽는다\nfor row in rows:\n    send(row)",
        "#!/bin/sh\n# Stop early\nset -e",
        "// Retry Once\nconst a = retry(1);",
        "# The Port\nport: 8080",
        "-- Newest First\nSELECT * FROM orders",
    ],
)
def test_a_comment_in_pasted_code_is_no_heading(file, prose, code):
    article = read_bytes(f"It grew.\n\n{prose}\n\n{code}\n\nThat was all.".encode(), file=file)
    assert [block.kind for block in article.blocks] == ["paragraph", "paragraph", "code", "paragraph"]
    assert article.blocks[2].text == code


@pytest.mark.parametrize(
    "after",
    ["It grew all day", "pip is the tool that we use", "캐시(cache)를 비웠다", "- one\n- two", "\nmake all"],
)
def test_a_heading_in_pasted_markdown_is_still_one(after):
    article = read_bytes(f"# Queues\nnotes\n\n# Setup\n{after}\n".encode())
    assert [block.text for block in article.blocks if block.kind == "heading"][-1] == "Setup"


@pytest.mark.parametrize("front", ["", FRONT])
@pytest.mark.parametrize(
    "code",
    [
        '{% extends "base.html" %}\n{% block a %}\n{{ page.title }}\n{% endblock %}',
        "{% comment %}\nA draft.\n{% endcomment %}",
        "{% highlight py %}\na\n{% endhighlight %}\n:::tip\n{: .note}",
    ],
)
def test_a_listing_keeps_its_tags_however_it_is_marked(front, code):
    for listing in (
        indent(code, "    "),
        indent(code, "\t"),
        "1. Step\n\n" + indent(code, " " * 7),
        f"<pre><code>{code}</code></pre>",
        f'<PRE class="a">{code}</PRE>',
    ):
        assert texts(f"{front}Like this:\n\n{listing}\n", file="post.md")[-1] == code


def test_what_is_only_indented_is_no_listing():
    source = "1.  Step\n\n    {% include ad.html %}\n\n{% highlight py %}\na\n\n    b\n    {% endhighlight %}"
    assert markdown(FRONT + source) == ["1. Step", "```py\na\n\n    b\n```"]


@pytest.mark.parametrize("front", ["", FRONT])
@pytest.mark.parametrize(
    "prose",
    [
        "It opens with {% comment %} in Liquid.\n\nMore.\n\nIt closes with {% endcomment %} later.",
        "{% comment %} opens it, and {% endcomment %} closes it.",
        "Each {% if x %} needs {% endif %} after it, and may have an {% else %}.",
        "Put code between {% highlight py %} and {% endhighlight %}.",
        "Wrap it in {% raw %} and {% endraw %} as usual.",
        "주석은 {% comment %}로 열고 {% endcomment %}로 닫습니다.",
    ],
)
def test_tags_that_a_sentence_speaks_of_are_its_words(front, prose):
    assert texts(front + prose, file="post.md") == prose.split("\n\n")


@pytest.mark.parametrize(
    "source",
    [
        "It {% if a %}grew{% endif %}.",
        "{% if a %} It grew. {% endif %}",
        "It grew. {% comment %} Did it? {% endcomment %}",
        "It {% comment %}never {% endcomment %}grew.",
    ],
)
def test_tags_at_work_in_a_sentence_go(source):
    assert texts(FRONT + source, file="post.md") == ["It grew."]


@pytest.mark.parametrize(
    "text", ["맛있어요~~가격은 비싸요~~ 또 갈게요.", "3~~5일, 검증은 7~~9일.", "3%~~5%가 올랐어요~~~ 네."]
)
def test_tildes_after_a_word_strike_nothing(text):
    assert texts(f"{text} ~~어제~~는 끝.", file="post.md") == [f"{text} 는 끝."]
