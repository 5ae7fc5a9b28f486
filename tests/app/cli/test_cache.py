import json

from click.testing import CliRunner

from reread.cli import cli
from reread.models.cache import Cache


def cache(*arguments):
    return CliRunner().invoke(cli, ["cache", *arguments], catch_exceptions=False)


def test_it_shows_and_clears_only_its_own_file(tmp_path):
    assert "Replies: 0" in cache().stdout
    store = Cache(tmp_path / "cache")
    store.put("key", "gemini-3.8-flash", "reply")
    (other := tmp_path / "cache" / "mine.txt").write_text("Keep me.")
    assert "gemini-3.8-flash: 1" in cache().stdout
    assert json.loads(cache("--format", "json").stdout) == {
        "format_version": 1,
        "path": str(store.path),
        "bytes": store.path.stat().st_size,
        "most_bytes": 100_000_000,
        "replies": {"gemini-3.8-flash": 1},
    }
    assert cache("clear").exit_code == 0
    assert list(other.parent.iterdir()) == [other]


def test_clearing_mends_a_corrupt_store(tmp_path):
    path = Cache(tmp_path / "cache").path
    path.parent.mkdir()
    path.write_text("This is not a database. " * 100)
    broken = cache()
    assert (broken.exit_code, "reread cache clear" in broken.stderr) == (1, True)
    assert (cache("clear").exit_code, cache().exit_code) == (0, 0)
