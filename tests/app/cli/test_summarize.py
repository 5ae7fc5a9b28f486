import json
import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

import pytest
import yaml
from click.testing import CliRunner
from langchain_core.messages import AIMessage

import reread
from reread.cli import cli
from tests.doubles.gemini import Gemini
from tests.doubles.server import Site
from tests.doubles.tavily import Tavily
from tests.doubles.writer import APPROVAL, Careless, Faithful, stage
from tests.posts import ENGLISH, KOREAN, long_article, page


def run(*arguments, **options):
    return CliRunner().invoke(
        cli, [str(argument) for argument in arguments], catch_exceptions=False, **options
    )


def with_gemini(server):
    return {"env": {"GOOGLE_API_KEY": "key", "GOOGLE_GEMINI_BASE_URL": server.url}}


def test_the_summary_goes_to_standard_output_and_the_usage_to_standard_error():
    result = run("summarize", ENGLISH)
    assert (result.exit_code, result.stdout) == (0, reread.summarize(ENGLISH).markdown)
    assert result.stderr.startswith("No model calls")
    assert run("summarize", ENGLISH, "--quiet").stderr == ""


def test_standard_input_and_json():
    result = run("summarize", "-", "--format", "json", input=Path(KOREAN).read_bytes())
    assert reread.Summary.model_validate_json(result.stdout).claims == reread.summarize(KOREAN).claims


def test_a_saved_note_has_front_matter_and_the_name_chooses_the_format():
    assert run("summarize", ENGLISH, "-o", "notes/a.md").stdout == ""
    _, front, body = Path("notes/a.md").read_text().split("---\n", 2)
    assert yaml.safe_load(front)["source"] == "retries.md"
    figure = Path(os.path.relpath(Path(ENGLISH).with_name("fan-out.svg").resolve(), Path("notes").resolve()))
    printed = reread.summarize(ENGLISH).markdown
    assert body.strip() == printed.replace("(fan-out.svg)", f"({quote(figure.as_posix())})").strip()
    run("summarize", ENGLISH, "-o", "a.html")
    assert Path("a.html").read_text().count("<html") == 1


def test_a_result_that_cannot_be_saved_is_printed():
    Path("file").touch()
    result = run("summarize", ENGLISH, "-o", "file/a.md")
    assert result.exit_code == 1
    assert "TL;DR" in result.stdout


def test_the_source_is_never_overwritten():
    Path("post.md").write_text("mine")
    assert run("summarize", "post.md", "-o", "./post.md").exit_code == 2
    assert Path("post.md").read_text() == "mine"


@pytest.mark.parametrize(("path", "cause"), [("/gone", "404"), ("/empty", "no text"), (None, "missing.md")])
def test_a_bad_source_gives_one_line_and_no_model_call(path, cause):
    with Site({"/empty": "<html><body></body></html>"}) as site, Gemini(Faithful()) as gemini:
        result = run("summarize", site.url + path if path else "missing.md", **with_gemini(gemini))
    assert (result.exit_code, result.stdout, gemini.requests) == (1, "", [])
    (line,) = result.stderr.splitlines()
    assert cause in line


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["summarise", ENGLISH], "Did you mean 'summarize'"),
        (["summarize", ENGLISH, "--wrods", "5"], "--words"),
        (["summarize", ENGLISH, "--language", "xx"], "'xx' is not one of"),
        (["summarize"], "Give a URL"),
        (["check", "http://127.0.0.1/post", "--source", ENGLISH], "address goes after --source"),
        (["sumary", ENGLISH], "Did you mean 'summarize'"),
        (["help"], "Did you mean '--help'"),
        (["--quiet", "digest", ENGLISH], "Flags go after the command"),
        ([ENGLISH, "--search"], "--search goes with `reread summarize`"),
        ([ENGLISH, "--wrods"], "Try 'cli --help'"),
        (["summarize", ENGLISH, "--words", "5"], "Invalid words: it should be"),
        (["summarize", "--from", "list.txt", "--limit", "0"], "at least 1"),
        (["summarize", "-", "--review"], "Save the post to a file"),
    ],
)
def test_wrong_usage_exits_with_2(arguments, hint):
    result = run(*arguments)
    assert result.exit_code == 2
    assert hint in result.stderr


def test_a_folder_is_no_source():
    assert run("summarize", ".").stderr == "Error: '.' is a folder. Name the files in it.\n"


def on_a_terminal(*arguments):
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "reread", *arguments]
    variables = {**os.environ, "TERM": "xterm"}
    subprocess.run(
        command, stdout=terminal, stderr=subprocess.DEVNULL, env=variables, check=True, timeout=120
    )
    os.write(terminal, b"END")
    shown = b""
    while not shown.endswith(b"END"):
        shown += os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    return shown


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_the_summary_that_an_edited_note_kept_out_is_typeset():
    run("summarize", ENGLISH, "-o", "notes/")
    (note,) = Path("notes").iterdir()
    note.write_text(note.read_text() + "Mine.")
    shown = on_a_terminal("summarize", ENGLISH, "-o", "notes/", "--words=30")
    assert (b"TL;DR" in shown, b"**" in shown) == (True, False)


def test_a_dry_run_calls_nothing_and_brackets_the_real_cost():
    with Gemini(Careless()) as gemini:
        estimate = json.loads(
            run("summarize", ENGLISH, "--dry-run", "--format=json", **with_gemini(gemini)).stdout
        )
        assert gemini.requests == []
        usage = json.loads(run("summarize", ENGLISH, "--format=json", **with_gemini(gemini)).stdout)["usage"]
        total = run("summarize", ENGLISH, KOREAN, "--dry-run", "--depth=quick", **with_gemini(gemini))
    assert ": 1 call to gemini" in total.stdout
    assert (total.stderr.startswith("In all: 2 calls"), total.stderr.count("$")) == (True, 1)
    assert estimate["calls"] == [3, usage["calls"]]
    assert estimate["input_tokens"][1] == pytest.approx(usage["input_tokens"], rel=0.35)


def test_a_budget_that_allows_no_call_is_one_shortfall_and_asks_for_no_key():
    with Gemini(Faithful()) as gemini:
        result = run("summarize", ENGLISH, "--max-tokens", 10, **with_gemini(gemini))
    assert (result.exit_code, result.stderr.count("Shortfall:")) == (3, 1)
    assert "GOOGLE_API_KEY" not in result.stdout


class Curious(Faithful):
    """Asks for background as the critic, and looks it up as the agent."""

    FACT = "A token bucket refills at a fixed rate."

    def __call__(self, prompt):
        if stage(prompt):
            return super().__call__(prompt)
        call = {"name": "SearchWeb", "args": {"query": "token bucket"}, "id": "1"}
        return self.FACT if self.FACT in prompt else AIMessage("", tool_calls=[call])

    def critique(self, prompt):
        return {**APPROVAL, "queries": ["token bucket"]}


@pytest.mark.parametrize("status", [200, 401])
def test_search_sets_background_apart_and_its_failure_is_a_warning(status):
    hit = {"title": "Buckets", "url": "https://blog.example/buckets", "content": Curious.FACT}
    with Gemini(Curious()) as gemini, Tavily([hit], status=status) as tavily:
        variables = gemini.variables | {"TAVILY_API_KEY": "tvly-key", "REREAD_TAVILY_BASE_URL": tavily.url}
        assert (run("summarize", ENGLISH, env=variables).exit_code, tavily.requests) == (0, [])
        result = run("summarize", ENGLISH, "--search", env=variables)
    assert (result.exit_code, set(tavily.queries)) == (0, {"token bucket"})
    assert tavily.requests[0].headers["Authorization"] == "Bearer tvly-key"
    summary, _, background = result.stdout.partition("## Background from the web")
    assert Curious.FACT not in summary
    assert (f"[Buckets]({hit['url']}): {Curious.FACT}" in background) == (status == 200)
    assert ("Check TAVILY_API_KEY" in result.stderr) == (status == 401)


def test_review_lets_the_outline_be_edited(monkeypatch):
    monkeypatch.setattr("click.edit", lambda text: text.replace("| The shop |", "| Three services |"))
    result = run("summarize", ENGLISH, "--review", "--words", 300, input="maybe\nE\n")
    assert result.stdout.startswith("# How retries")
    assert "## Three services" in result.stdout


def test_bare_input_goes_to_the_parent_graph():
    assert run(ENGLISH).stdout == run("summarize", ENGLISH).stdout
    assert "24 hours" in run(ENGLISH, "How long is an idempotency key remembered?").stdout
    assert json.loads(run("--format", "json", ENGLISH, KOREAN).stdout)["themes"]


def test_check_exits_with_3_for_an_unsupported_sentence():
    true = "The database can answer 1,200 queries a second."
    assert run("check", "-", "--source", ENGLISH, input=true).exit_code == 0
    result = run("check", "-", "--source", ENGLISH, input=f"{true} {true.replace('1,200', '1,900')}")
    assert result.exit_code == 3
    assert "✗ unsupported" in result.stdout
    assert "1 unsupported, 1 words match" in result.stdout
    assert "- for standard input" in run("check", true, "--source", ENGLISH).stderr


@pytest.mark.parametrize("source", [ENGLISH, KOREAN])
def test_a_saved_note_passes_check(source):
    run("summarize", source, "-o", "note.md")
    report = json.loads(run("check", "note.md", "--source", source, "--format=json").stdout)
    assert [claim["text"].replace("`", "") for claim in report["claims"]] == [
        claim.text for claim in reread.summarize(source).claims
    ]
    assert {claim["verdict"] for claim in report["claims"]} == {"supported"}


def test_read_prints_markdown_or_blocks():
    assert run("read", ENGLISH).stdout == reread.read(ENGLISH).markdown
    assert json.loads(run("read", ENGLISH, "--format=json").stdout)["blocks"][0]["id"] == "b1"


class TestManyPosts:
    def test_each_gets_a_safe_distinct_file_and_a_bad_one_stops_nothing(self, tmp_path):
        for name, sections in (("a.md", 2), ("b.md", 3)):
            Path(name).write_text(long_article(sections).but(title="../Same: title?").markdown)
        Path("list.txt").write_bytes("\ufeff# posts\r\nmissing.md\r\n\r\nb.md\r\n".encode())
        result = run("summarize", "a.md", "--from", "list.txt", "-o", "out")
        lines = [json.loads(line) for line in result.stdout.splitlines()]
        assert [(line["source"], line["status"]) for line in lines] == [
            ("a.md", "done"),
            ("missing.md", "failed"),
            ("b.md", "done"),
        ]
        assert sorted(map(str, Path("out").iterdir())) == sorted([lines[0]["file"], lines[2]["file"]])
        assert all(path.name.startswith("Same - title") for path in Path("out").iterdir())
        assert result.exit_code == 3
        assert "2 done, 1 failed" in result.stderr

    @pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
    def test_a_terminal_gets_the_summaries_instead_of_json(self):
        shown = on_a_terminal("summarize", ENGLISH, KOREAN, "--words=30")
        assert b"How retries" in shown.splitlines()[0]
        assert ("캐시가".encode() in shown, b"format_version" in shown) == (True, False)

    def test_a_post_is_not_taken_for_a_list(self):
        result = run("summarize", "--from", ENGLISH)
        assert (result.exit_code, result.stdout, "leave out --from" in result.stderr) == (1, "", True)

    def test_a_spent_budget_is_named_once_a_post(self):
        with Gemini(Faithful()) as gemini:
            result = run("summarize", ENGLISH, KOREAN, "--max-tokens", 10, **with_gemini(gemini))
        problems = [json.loads(line)["problem"] for line in result.stdout.splitlines()]
        assert [problem.count("--max-tokens 10") for problem in problems] == [1, 1]

    def test_all_failing_is_a_failure(self):
        assert run("summarize", "x.md", "y.md").exit_code == 1

    def test_a_feed_leads_to_its_own_site_but_not_to_another_local_one(self):
        post = page(long_article(2))
        with Site({"/1": post, "/3": post}) as site, Site({"/2": post}) as other:
            links = [f"{site.url}/1", f"{other.url}/2", f"{site.url}/3"]
            items = "".join(f"<item><link>{link}</link></item>" for link in links)
            site.pages["/feed"] = f'<?xml version="1.0"?><rss version="2.0"><channel>{items}</channel></rss>'
            result = run("summarize", "--from", f"{site.url}/feed", "--limit", 2)
        first, second = map(json.loads, result.stdout.splitlines())
        assert (first["summary"]["article"]["url"], second["status"], other.requests) == (
            links[0],
            "failed",
            [],
        )

    def test_images_are_saved_beside_the_note(self):
        caption = "Retries multiply the load on a slow database."
        figure = f'<figure><img src="/a.png"><figcaption>{caption}</figcaption></figure></article>'
        png = b"\x89PNG\r\n\x1a\n" + bytes(40)
        pages = {"/p": page(reread.read(ENGLISH)).replace("</article>", figure), "/a.png": png}
        with Site(pages) as site, Gemini(Faithful()) as gemini:
            run("summarize", f"{site.url}/p", "-o", "n/note.md", "--save-images", **with_gemini(gemini))
        (image,) = Path("n/note-images").iterdir()
        assert image.read_bytes() == png
        assert f"(note-images/{image.name})" in Path("n/note.md").read_text()


@pytest.mark.parametrize("sources", [["my posts/a.md"], ["my posts/a.md", KOREAN]], ids=["one", "several"])
def test_a_saved_note_finds_the_figures_of_a_local_post(sources):
    Path("my posts").mkdir()
    Path("my posts/a.md").write_bytes(Path(ENGLISH).read_bytes())
    Path("my posts/fan-out.svg").write_text("<svg/>")
    run("summarize", *sources, "-o", "notes" if sources[1:] else "notes/how.md")
    (note,) = Path("notes").glob("[Hh]ow*.md")
    assert "(../my%20posts/fan-out.svg)" in note.read_text()
