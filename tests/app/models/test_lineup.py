"""Which model a call goes to when the first is in trouble, and what the user is told."""

import pytest

from reread.graphs.values import CallFailed
from reread.models import ModelUnavailable, gateway as calling
from reread.service.services import Services
from tests.app.models.test_gateway import FLASH, LITE, at_once
from tests.doubles.anthropic import Anthropic
from tests.doubles.gemini import (
    BARE_429,
    DEADLINE,
    NO_CREDIT,
    NO_FREE_TIER,
    OVERLOADED,
    RECITATION,
    REGION,
    SPEND_CAP,
    Gemini,
)
from tests.doubles.openai import OpenAI
from tests.doubles.provider import BLOCKED, DROP, EMPTY, QUOTA, STALL, Status


@pytest.mark.parametrize(
    ("trouble", "wasted", "words"),
    [
        (OVERLOADED, 2, "keeps failing"),
        (Status(500), 2, "keeps failing"),
        (DROP, 2, "keeps failing"),
        (BARE_429, 2, "is overloaded"),
        (DEADLINE, 1, "did not answer in time"),
        (STALL, 1, "did not answer in time"),
        (Status(404), 1, "unknown or retired"),
        (RECITATION, 1, "blocked the text (RECITATION)"),
        (BLOCKED, 1, "blocked the text"),
        (NO_FREE_TIER, 1, "has no free tier"),
        (Status(403, "The caller does not have access to this model."), 1, "access to this model"),
        (EMPTY, 3, "empty reply"),
    ],
)
def test_the_second_model_takes_over_for_the_rest_of_the_run(connect, trouble, wasted, words):
    with Gemini("Hello", troubles={FLASH: trouble}) as server:
        gateway = connect(server, timeout=2 if trouble is STALL else None)
        assert [gateway.text("One"), gateway.sibling().text("Two")] == ["Hello"] * 2
    assert server.models == [FLASH] * wasted + [LITE] * 2
    (warning,) = gateway.account.warnings
    assert (words in warning, warning.endswith(f", so {LITE} took over.")) == (True, True)
    assert gateway.account.usage.models == [LITE]


@pytest.mark.parametrize("faults", [[OVERLOADED], [Status(429, wait=0.01)] * 3, [Status(429)] * 3])
def test_one_failure_or_a_limit_a_minute_keeps_the_first_model(connect, faults):
    with Gemini([*faults, "Hello"]) as server:
        gateway = connect(server)
        gateway.text("One")
    assert (set(server.models), gateway.account.warnings) == ({FLASH}, [])


def test_a_crowd_of_calls_wastes_no_more_than_one_call_would(connect, monkeypatch):
    monkeypatch.setattr(calling, "TRIAL_SECONDS", 60)
    with Gemini("Hello", troubles={FLASH: OVERLOADED}, delay=0.2) as server:
        assert at_once(connect(server), 16) == ["Hello"] * 16
    assert (server.models.count(FLASH), server.peak > 2) == (2, True)


def test_a_model_that_is_slow_to_answer_does_not_hold_the_others_back(connect, monkeypatch):
    monkeypatch.setattr(calling, "TRIAL_SECONDS", 0.05)
    with Gemini("Hello", delay=1) as server:
        at_once(connect(server), 6)
    assert server.peak == 6


def test_the_critic_does_not_retry_a_model_that_failed_the_writer():
    with Gemini("Hello", troubles={FLASH: OVERLOADED}) as server:
        services = Services(critic="gemini", **server.settings)
        services.gateway.text("One")
        services.critic.text("Two")
    assert server.models == [FLASH, FLASH, LITE, LITE]


def test_a_model_that_was_only_set_aside_returns_when_the_next_is_spent(connect):
    with Gemini([RECITATION, "Hello"], quotas={LITE: (99, 1)}) as server:
        gateway = connect(server)
        assert [gateway.text("One"), gateway.text("Two")] == ["Hello"] * 2
    assert server.models == [FLASH, LITE, LITE, FLASH]


@pytest.mark.parametrize("blocks", [1, 99])
def test_or_once_when_the_next_is_down(connect, blocks):
    with Gemini([*[RECITATION] * blocks, "Hello"], troubles={LITE: OVERLOADED}) as server:
        assert isinstance(at_once(connect(server), 1)[0], str) == (blocks == 1)
    assert server.models[:8] == [FLASH, *[LITE] * 6, FLASH]
    assert server.calls <= 9


def test_the_last_model_gets_all_its_tries_and_the_error_names_both(connect):
    with Gemini(OVERLOADED) as server, pytest.raises(CallFailed, match=f"{FLASH} keeps.*{LITE} keeps.*later"):
        connect(server).text("One")
    assert server.models == [FLASH] * 2 + [LITE] * 6


@pytest.mark.parametrize(
    ("double", "refusal", "calls", "remedy"),
    [
        (Gemini, SPEND_CAP, 1, "Raise the cap"),
        (Gemini, NO_CREDIT, 1, "Add credit"),
        (Gemini, Status(429, NO_CREDIT.message), 1, "Add credit"),
        (Gemini, REGION, 1, "not offered in this region.*another provider"),
        (Gemini, NO_FREE_TIER, 2, "no free tier.*Turn on billing"),
        (OpenAI, QUOTA, 1, "Add credit"),
        (OpenAI, Status(402, "This request requires more credits, or fewer max_tokens."), 1, "Add credit"),
        (OpenAI, Status(400, "Billing hard limit has been reached"), 1, "Raise the cap"),
        (OpenAI, Status(403, "Country, region, or territory not supported"), 1, "region"),
        (Anthropic, QUOTA, 1, "Add credit"),
        (Anthropic, Status(400, "You have reached your specified API usage limits."), 1, "Raise the cap"),
    ],
)
def test_a_refusal_that_waiting_will_not_end_gets_its_own_remedy(connect, double, refusal, calls, remedy):
    with double(refusal) as server, pytest.raises(ModelUnavailable, match=remedy) as caught:
        connect(server).text("One")
    assert server.calls == calls
    assert [word for word in ("renews", "Try later", "--rpm") if word in str(caught.value)] == []


def test_openrouters_daily_limit_is_a_quota(connect):
    with OpenAI(Status(429, "Rate limit exceeded: free-models-per-day")) as server:
        with pytest.raises(ModelUnavailable, match="renews"):
            connect(server).text("One")
        assert server.calls == 1


@pytest.mark.parametrize("trouble", [REGION, SPEND_CAP, None])
def test_another_provider_takes_over_from_one_that_is_closed(connect, trouble, closed_port):
    with Gemini(trouble) as gemini, OpenAI("Hello") as other:
        address = gemini.url if trouble else closed_port
        gateway = connect(gemini, model="gemini,openai:a", gemini_base_url=address, openai_base_url=other.url)
        assert gateway.text("One") == "Hello"
    assert (gemini.calls, len(gateway.account.warnings)) == (bool(trouble), 1)
