import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import reread
from reread import workflows
from reread.cli import cli
from reread.graphs.runtime import Journal
from reread.graphs.runtime.ledger import report
from reread.graphs.values import BudgetSpent, Usage, UsageEvent
from reread.service.services import Services
from tests.doubles.gemini import Gemini
from tests.doubles.openai import OpenAI
from tests.doubles.provider import BAD_KEY, Status
from tests.doubles.scripted import Scripted
from tests.doubles.wikipedia import Wikipedia
from tests.posts import ENGLISH
from tests.runs import open_run

SENTENCE = "Clients that retry together can make an outage last longer."
OPINIONS = {"opinions": [{"sentence": 1, "supported": True}]}
LITE = "gemini-3.5-flash-lite"


def test_the_model_is_its_own_critic_unless_another_is_named():
    run = open_run(model=Scripted(reply=""))
    assert run.critic is run.model
    assert (open_run().critic, open_run(model="openai:a", critic="offline").critic) == (None, None)
    assert open_run(critic=["openai:a", "ollama:b"]).critic.names == ["openai:a", "ollama:b"]


def test_it_shares_the_budget_the_cache_and_the_context_size():
    with OpenAI("Hello") as server:
        settings = {**server.settings, "critic": "openai:judge", "context_tokens": 2048}
        run = open_run(**settings, max_calls=2)
        run.model.text("One")
        run.critic.text("One")
        with pytest.raises(BudgetSpent):
            run.critic.text("Two")
        open_run(**settings).critic.text("One")
    assert [body["model"] for body in server.bodies] == ["local", "judge"]
    assert (run.critic.context_tokens, run.critic.limiter) == (2048, run.model.limiter)


@pytest.mark.parametrize("model", ["offline", Scripted(reply="")])
def test_stopping_and_resuming_cover_it(model):
    services = Services(model=model, critic=Scripted(reply="Hello"), max_calls=1)
    with Journal().recording() as earlier:
        report(UsageEvent(usage=Usage(calls=1)))
    run = services.run()
    run.recall(earlier)
    with pytest.raises(BudgetSpent):
        run.critic.text("One")
    services.stop()
    with pytest.raises(reread.ModelUnavailable, match="stopped"):
        run.critic.text("One")


def test_a_critic_of_another_provider_never_goes_to_the_base_url():
    with OpenAI("Written") as writer, Gemini("Judged") as critic:
        run = open_run(**writer.settings, **critic.settings, critic=LITE)
        assert (run.critic.text("One"), writer.calls) == ("Judged", 0)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"critic": "gpt-5"}, "Unknown model"),
        ({"critic": LITE}, "GOOGLE_API_KEY"),
        ({"critic": LITE, "google_api_key": "“k”"}, "Copy the key"),
        ({"critic": "ollama:never-built"}, "pip install"),
        ({"critic": "openai:a", "model": "offline"}, "OPENAI_BASE_URL"),
    ],
)
def test_a_wrong_critic_is_named_before_any_call(settings, words, monkeypatch):
    monkeypatch.setitem(sys.modules, "langchain_ollama", None)
    monkeypatch.delenv("OPENAI_BASE_URL")
    with OpenAI("") as server, pytest.raises(reread.RereadError, match=words) as caught:
        reread.summarize(ENGLISH, **server.settings | settings)
    assert ("--critic" in str(caught.value), server.calls) == (True, 0)


def test_check_asks_the_critic_and_not_the_writer():
    writer, critic = Scripted(reply=""), Scripted(reply=OPINIONS, model_name="judge")
    assert reread.check(SENTENCE, ENGLISH, model=writer, critic=critic).usage.models == ["judge"]
    assert writer.prompts == []
    with pytest.raises(reread.RereadError, match=r"boom.*--critic"):
        reread.check(SENTENCE, ENGLISH, critic=Scripted(reply=RuntimeError("boom")))


def test_the_check_command_needs_no_writer():
    Path("summary.md").write_text(SENTENCE)
    with Gemini(OPINIONS) as server:
        flags = ["--model", "offline", "--critic", LITE, "--thinking", "high"]
        done = CliRunner().invoke(cli, ["check", "summary.md", "-s", ENGLISH, *flags], env=server.variables)
    assert (done.exit_code, LITE in server.requests[0].path, b"HIGH" in server.requests[0].body) == (
        0,
        True,
        True,
    )


def test_a_graph_takes_a_chat_model_and_nothing_odd():
    assert workflows.summarizer.invoke(
        {"url": ENGLISH}, context={"critic": Scripted(reply={}), "depth": "quick"}
    )
    with pytest.raises(reread.SettingError, match="`critic` must be"):
        workflows.summarizer.invoke({"url": ENGLISH}, context={"critic": 3})


def test_reading_and_saving_need_no_key_for_it(monkeypatch):
    monkeypatch.setenv("REREAD_CRITIC", LITE)
    Path("list.txt").write_text(ENGLISH)
    reread.save(reread.read(ENGLISH), "post.md")
    assert len(reread.listed("list.txt")) == 1


def test_the_doctor_shows_and_calls_it():
    no_level = Status(400, "Thinking level is not supported for this model.")
    with (
        OpenAI("ready") as writer,
        Gemini([no_level, "ready", BAD_KEY]) as critic,
        Wikipedia({"Wikipedia": "An encyclopedia."}) as wiki,
    ):
        settings = {**writer.settings, **critic.settings, "critic": LITE, "wikipedia_url": wiki.api}
        checks = list(reread.doctor(live=True, **settings))
        assert [check.detail for check in checks if not check.ok] == []
        assert (checks[2].name, LITE in checks[2].detail) == ("critic", True)
        assert checks[-2].detail.endswith("takes no thinking level")
        assert [check.name for check in reread.doctor(live=True, **settings) if not check.ok] == ["live"]
    assert (writer.calls, critic.calls) == (2, 3)
    assert [check.name for check in reread.doctor(critic=LITE) if not check.ok] == ["critic"]
