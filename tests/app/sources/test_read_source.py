import io
import subprocess
import sys
from pathlib import Path

import pytest
from langchain_core.documents import Document

import reread
from reread.environment import Environment
from reread.graphs.runtime import Options
from reread.graphs.values import RereadError
from reread.sources import FeedEntry, read_source
from reread.sources.images import save_images
from tests.doubles.server import Site

POST = "<html><title>Queues</title><p>The queue grew all morning.</p></html>"
PNG = b"\x89PNG\r\n\x1a\n"


def read(source, *, trusted=True, **environment):
    return read_source(source, Options(), Environment(**environment), trusted=trusted)


def test_a_file_an_article_and_standard_input(monkeypatch):
    Path("post.html").write_text(POST)
    article = read(Path("post.html"))
    assert (article.title, article.file, article.url) == ("Queues", "post.html", "")
    assert read(article) is article
    assert read(Path("post.html").resolve().as_uri()) == article
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(POST.encode())))
    assert read("-").blocks == article.blocks


@pytest.mark.parametrize(
    ("source", "cause"), [("notes.md", "no file"), (".", "folder"), (" ", "No source"), (7, "A source is")]
)
def test_what_cannot_be_read(source, cause):
    with pytest.raises(RereadError, match=cause):
        read(source)


def test_an_address_as_pasted_leads_through_a_frame_shell():
    shell = "<html><body><iframe id='mainFrame' src='/PostView?no=1'></iframe></body></html>"
    with Site({"/%EA%B8%80": shell, "/PostView?no=1": POST}) as site:
        article = read(f" {site.url.removeprefix('http://')}/글#top ")
    assert (article.title, article.url) == ("Queues", f"{site.url}/PostView?no=1")


def test_a_frame_may_not_lead_to_another_private_address():
    with Site({"/": POST}) as private, Site({"/": f"<frameset><frame src='{private.url}'>"}) as site:
        with pytest.raises(RereadError, match="private address"):
            read(site.url)
        assert private.requests == []


@pytest.mark.parametrize("source", ["post.html", "-", "examples/../post.html", "examples/post.html"])
def test_others_may_not_name_files(source):
    Path("examples").mkdir()
    for path in ("post.html", "examples/post.html"):
        Path(path).write_text(POST)
    with pytest.raises(RereadError, match="REREAD_ALLOW_LOCAL"):
        read(source, trusted=False)


def test_others_reach_a_private_host_only_from_its_own_pages_or_when_allowed():
    with Site({"/": POST}) as site:
        for settings in ({}, {"loader": "AsyncHtmlLoader"}):
            with pytest.raises(RereadError, match="REREAD_ALLOW_LOCAL"):
                read(site.url, trusted=False, **settings)
        with pytest.raises(RereadError, match="REREAD_ALLOW_LOCAL"):
            read(FeedEntry(site.url, f"{site.url}/feed"), served=True)
        assert site.requests == []
        assert read(FeedEntry(site.url, f"{site.url}/feed")).title == "Queues"
        assert read(site.url, trusted=False, allow_local=True).title == "Queues"


def test_the_examples_are_always_readable_and_no_local_file_stands_in_for_them():
    bundled = read("examples/retries.md")
    Path("examples").mkdir()
    Path("examples/retries.md").write_text("Mine.")
    assert read("examples/retries.md", trusted=False, served=True) == bundled
    assert read("examples/retries.md").blocks[0].text == "Mine."
    assert read("examples/cache-ko.md", trusted=False).language == "ko"


def test_documents():
    article = read(Document(POST, metadata={"source": "https://blog.example/queues"}))
    assert (article.title, article.url) == ("Queues", "https://blog.example/queues")
    pages = read(
        [Document(f"Page {n} is here.", metadata={"source": "a/b.pdf", "page": n - 1}) for n in (1, 2)]
    )
    assert (pages.file, [block.page for block in pages.blocks]) == ("b.pdf", [1, 2])


def test_a_langchain_loader():
    with Site({"/": POST}) as site:
        article = read(site.url, loader="AsyncHtmlLoader")
        with pytest.raises(RereadError, match="error page"):
            read(f"{site.url}/gone", loader="AsyncHtmlLoader")
        with pytest.raises(RereadError, match="no loader 'Nope'"):
            read(site.url, loader="Nope")
    assert article.blocks[0].text == "The queue grew all morning."
    assert "AsyncHtmlLoader" in article.warnings[0]


def test_markdown_imports_no_extractor_and_no_detector():
    Path("post.md").write_text("# Queues\n\nIt grew.")
    script = (
        "import sys, reread; reread.read('post.md');"
        "print({'trafilatura', 'readability', 'pdfminer', 'mammoth', 'py3langid'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_feeds_list_their_web_links_once():
    links = ("/a", "/a", "file:///post.html", "https://blog.example/b", "/c")
    items = "".join(f"<item><link>{link}</link></item>" for link in links)
    rss = f"<rss version='2.0'><channel>{items}</channel></rss>"
    atom = "<feed xmlns='http://www.w3.org/2005/Atom'><entry><link href='https://blog.example/d'/></entry></feed>"
    Path("atom.xml").write_text(atom)
    assert [*map(str, reread.listed("atom.xml"))] == ["https://blog.example/d"]
    with Site({"/rss": rss, "/": "<link type='application/rss+xml' href='/rss'>", "/post": POST}) as site:
        for path in ("/rss", "/"):
            found = [*map(str, reread.listed(site.url + path, 2))]
            assert found == [f"{site.url}/a", "https://blog.example/b"]
        with pytest.raises(RereadError, match="not an RSS or Atom feed"):
            reread.listed(f"{site.url}/post")


def test_saved_figures_point_at_their_files_and_failures_keep_their_address(tmp_path):
    with (
        Site({"/a.png": PNG}) as private,
        Site({"/a": PNG, "/b.png": POST, "/c.svg": "<svg onload='x()'/>"}) as site,
    ):
        addresses = ["/a", "/b.png", "/c.svg", "/gone.png", f"{private.url}/a.png", "/a"]
        site.pages["/"] = "# Queues\n\n" + "\n\n".join(f"![Load]({address})" for address in addresses)
        article = read(site.url)
        saved = save_images(article, ["b1", "b2", "b3", "b4", "b5"], tmp_path / "my images", Environment())
    (file,) = (tmp_path / "my images").iterdir()
    assert (file.suffix, file.read_bytes()) == (".png", PNG)
    assert saved.by_id["b1"].markdown == f"![Load](my%20images/{file.name})\n\n*Load*"
    assert saved.blocks[1:] == article.blocks[1:]
    assert (len(saved.warnings), private.requests) == (4, [])
