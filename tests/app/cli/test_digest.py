import json
from pathlib import Path

from click.testing import CliRunner

from reread.cli import cli

ENGLISH, KOREAN = (
    str(Path(__file__).parents[3] / "examples" / name) for name in ("retries.md", "cache-ko.md")
)


def digest(*args):
    return CliRunner().invoke(cli, ["digest", *args])


def test_a_list_gives_a_digest_of_its_first_posts():
    Path("list.txt").write_text(f"{ENGLISH}\n{KOREAN}\nmissing.md\n", encoding="utf-8")
    result = digest("--from", "list.txt", "--limit", "2", "--format", "json")
    assert result.exit_code == 0
    assert [article["language"] for article in json.loads(result.stdout)["articles"]] == ["en", "ko"]


def test_a_missing_post_exits_with_3_and_the_rest_is_delivered():
    result = digest(ENGLISH, KOREAN, "missing.md", "--thoughts")
    assert result.exit_code == 3
    assert result.stdout.startswith("# Digest of 2 posts")
    assert "← #0, #1" in result.stdout
    assert "missing.md" in result.stderr


def test_a_source_is_never_overwritten():
    Path("post.md").write_text("Mine.")
    assert digest(ENGLISH, "post.md", "-o", "post.md").exit_code == 2
    assert Path("post.md").read_text() == "Mine."
