import json
from pathlib import Path
from typing import get_args

import pytest
from click.testing import CliRunner

import reread
from reread.cli.ask import command
from reread.graphs.runtime import Options
from tests.doubles.critic import opinions
from tests.doubles.openai import OpenAI

POST = str(Path(__file__).parents[3] / "examples" / "retries.md")
QUESTION = "How long does the payment service remember a key?"
SEARCH = "Thought 1: Look\x1b[2J for it.\nAction 1: Search[payment key]"
ANSWER = "The payment service remembers each key for 24 hours."


def ask(replies, *flags):
    with OpenAI(replies) as server:
        model = ["--model", "openai:local", "--base-url", f"{server.url}/v1"]
        return CliRunner().invoke(command, [QUESTION, "--source", POST, *model, *flags], color=True)


def test_the_answer_goes_to_stdout_and_the_steps_to_stderr():
    result = ask([SEARCH, f"Finish[{ANSWER}]"])
    assert result.exit_code == 0
    assert result.stdout.startswith(f"{ANSWER}[^1]")
    assert "Action 1: Search[payment key]" in result.stderr
    assert "\x1b[2J" not in result.output


def test_json_holds_the_steps_and_quiet_shows_none():
    result = ask([SEARCH, f"Finish[{ANSWER}]", opinions], "--format", "json", "--quiet")
    answer = json.loads(result.stdout)
    assert [step["tool"] for step in answer["steps"]] == ["Search", "Finish"]
    assert (answer["text"], answer["format_version"], result.stderr) == (ANSWER, 1, "")
    assert answer["claims"][0]["checked_by"] == ["rules", "model"]


def test_out_of_steps_exits_with_3():
    result = ask(SEARCH, "--max-steps", "1")
    assert result.exit_code == 3
    assert result.stdout.startswith("Not found.")
    assert "Shortfall: Not found" in result.stderr  # standard output is a pipe, which no one may read


def test_the_reason_is_in_the_answers_language_and_a_shortfall_beside_json():
    assert "1단계를 모두 썼습니다" in ask(SEARCH, "--max-steps", "1", "--language", "ko").stdout
    assert "Shortfall: Not found." in ask(SEARCH, "--max-steps", "1", "--format", "json").stderr


@pytest.mark.parametrize(
    ("arguments", "status", "expected"),
    [
        ([QUESTION, "--source", POST], 0, "24 hours"),
        ([f"{QUESTION}\udce9", "--source", POST, "--format", "json"], 0, "24 hours"),
        ([*QUESTION.split(), "--source", POST], 0, "24 hours"),
        ([POST, QUESTION], 2, "put --source before it"),
        ([QUESTION], 1, "GOOGLE_API_KEY"),
        ([QUESTION, "--source", "missing.md"], 1, "missing.md"),
        ([QUESTION, "--source", ""], 2, "empty"),
        ([" ", "--source", POST], 2, "empty"),
    ],
)
def test_without_a_model(arguments, status, expected):
    result = CliRunner().invoke(command, arguments)
    assert result.exit_code == status
    assert expected in result.output


@pytest.mark.parametrize("name", ["method", "protocol"])
def test_the_flags_offer_every_choice(name):
    flag = next(parameter for parameter in command.params if parameter.name == name)
    assert tuple(flag.type.choices) == get_args(Options.model_fields[name].annotation)


def test_with_no_model_prose_is_quoted_before_a_table():
    assert reread.ask("What is a retry budget?", POST).text.startswith("A retry budget limits")
