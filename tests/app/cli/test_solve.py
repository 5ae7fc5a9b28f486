import json

import pytest
from click.testing import CliRunner

from reread.cli import cli
from reread.cli.output import Output
from tests.doubles.gemini import Gemini
from tests.doubles.thinker import player_of_24


@pytest.fixture
def solve(monkeypatch):
    with Gemini(player_of_24().reply) as server:
        monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", server.url)
        monkeypatch.setenv("GOOGLE_API_KEY", "test")
        yield lambda *args, **given: CliRunner().invoke(cli, ["solve", *args], **given)


def test_a_solved_puzzle_prints_its_answer_first_and_its_tree_on_request(solve):
    result = solve("game24", "4", "9", "10", "13", "--thoughts")
    assert result.exit_code == 0
    assert result.stdout.startswith("(13 - 9) * (10 - 4) = 24\n")
    assert "! 4 * 9 = 35  (the result is 36)" in result.stdout


def test_a_terminal_gets_the_solution_typeset(solve, monkeypatch):
    monkeypatch.setattr(Output, "is_read", True)
    lines = [line.strip() for line in solve("game24", "4 9 10 13").stdout.splitlines()]
    assert lines[:3] == ["(13 - 9) * (10 - 4) = 24", "", "Solved. The answer passed the task's check."]


def test_json_and_mermaid_hold_the_tree(solve):
    solution = json.loads(solve("game24", "-", "--format", "json", input="4 9 10 13\n").stdout)
    assert solution["thoughts"][solution["best"]]["answer"] == solution["answer"]
    assert solve("game24", "4 9 10 13", "--format", "mermaid").stdout.startswith("flowchart")


@pytest.mark.parametrize(
    ("args", "code", "message"),
    [
        (["game24", "1 1 1 1"], 3, "No solution"),
        (["game24", "4 9 10 13", "--max-calls", "2"], 3, "No solution"),
        (["4", "9", "10", "13"], 2, "reread solve game24"),
        (["How many legs have three cats?"], 2, "Give a task"),
        (["game24", "4 9"], 2, "four whole numbers"),
        (["game24", "4 9 10 13", "--model", "offline"], 1, "GOOGLE_API_KEY"),
    ],
)
def test_exit_codes(solve, args, code, message):
    result = solve(*args)
    assert result.exit_code == code
    assert message in result.stderr
