"""The server, as any program on this machine or any site in the browser could ask it."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path

import httpx
import lxml.html
import pytest
from hypothesis import given, strategies as st

import reread
from reread.library.entries import Hit
from reread.library.store import Store
from reread.render.wording import labels
from reread.service.services import Services
from reread.web import PageServer, desk
from reread.web.routes import application
from reread.web.views import excerpt
from tests.app.unreadable import UNREADABLE
from tests.doubles.provider import Status
from tests.doubles.server import Site
from tests.posts import ENGLISH, KOREAN, page, prose

POST = Path(ENGLISH).read_text(encoding="utf-8")


class Client(httpx.Client):
    def __init__(self, server):
        super().__init__(
            base_url=server.origin, headers={"Authorization": f"Bearer {server.token}"}, timeout=120
        )

    def begin(self, files=None, **fields):
        return self.post("/api/readings", data=fields, files=files).raise_for_status().json()["id"]

    def turns(self, id):
        """As they stand when no run is going on."""
        events = self.get(f"/api/readings/{id}").raise_for_status().text.split("\n\n")
        turns = [
            json.loads(event.partition("data: ")[2]) for event in events if event.startswith("event: turn")
        ]
        return [*{turn["number"]: turn for turn in turns}.values()]

    def send_to(self, id, **fields):
        id = self.post(f"/api/readings/{id}", data=fields).raise_for_status().json()["id"]
        return self.turns(id)

    def listed(self):
        return [a.text for a in lxml.html.fromstring(self.get("/api/library").text).cssselect("a")]


@pytest.fixture
def client(server):
    with Client(server) as client:
        yield client


def first_reply(client, **fields):
    id = client.begin(**{"text": POST, **fields})
    assert "markdown" in client.turns(id)[0]
    return id


def text_of(turn):
    return lxml.html.fromstring(turn["html"]).text_content()


def test_every_route_but_the_page_and_its_files_needs_the_token(server):
    routes = [route for route in application(None).routes if route.path not in ("/", "/assets/{name}")]
    assert len(routes) > 5
    for route in routes:
        method, url = min(route.methods), server.origin + route.path
        for given_as in (
            {},
            {"headers": {"Authorization": "Bearer wrong"}},
            {"params": {"token": server.token}},
        ):
            assert httpx.request(method, url, **given_as).status_code == 401
    assert server.token not in httpx.get(server.address).raise_for_status().text
    assert httpx.get(f"{server.origin}/assets/routes.py").status_code == 404


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.rebound.example:7323"},
        {"Origin": "https://blog.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused_even_with_the_token(client, headers):
    assert client.get("/", headers=headers).status_code == 403
    assert client.post("/api/readings", data={"text": POST}, headers=headers).status_code == 403
    assert client.listed() == []


def test_every_reply_has_the_strict_policy(client):
    for path in ("/", "/assets/page.js", "/api/library", "/nothing"):
        policy = client.get(path).headers["content-security-policy"]
        assert ("default-src 'none'" in policy, "unsafe" in policy, "*" in policy) == (True, False, False)


def test_a_body_over_the_limit_is_refused_unread(server):
    with socket.create_connection(("127.0.0.1", httpx.URL(server.origin).port)) as connection:
        head = f"Host: localhost\r\nAuthorization: Bearer {server.token}\r\nContent-Length: 30000000"
        kind = "Content-Type: application/x-www-form-urlencoded"
        connection.sendall(f"POST /api/readings HTTP/1.1\r\n{head}\r\n{kind}\r\n\r\ntext=".encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_runs_are_limited_and_a_stopped_one_makes_room(gemini, client, monkeypatch):
    monkeypatch.setattr(desk, "MOST_RUNS", 2)
    gemini.may_judge.clear()
    first, second = client.begin(text=POST), client.begin(text=POST, words=100)
    refused = client.post("/api/readings", data={"text": POST})
    assert (refused.status_code, "2 runs" in refused.text) == (429, True)
    assert client.post(f"/api/readings/{second}", data={"text": "shorter"}).status_code == 409
    client.post(f"/api/readings/{first}/stop")
    third = client.begin(text=POST, words=60)
    gemini.may_judge.set()
    assert ["markdown" in client.turns(id)[0] for id in (first, second, third)] == [False, True, True]


@pytest.mark.parametrize("name", ["post.md", "-", "~/post.md"])
def test_no_file_of_the_server_is_opened_by_name(client, name):
    Path("post.md").write_text(POST, encoding="utf-8")
    assert "is not a web address" in text_of(client.turns(client.begin(text=name))[0])
    turns = client.send_to(first_reply(client), text="add ./post.md")
    assert "is not a web address" in text_of(turns[1])


@pytest.mark.parametrize("beside", ["", "examples/retries.md"], ids=["alone", "in a digest"])
@pytest.mark.parametrize(("reply", "cause"), UNREADABLE.values(), ids=UNREADABLE)
def test_a_post_that_cannot_be_read_is_advised_no_flag(client, reply, cause, beside):
    with Site({"/post": reply}) as site:
        shown = text_of(client.turns(client.begin(text=f"{beside} {site.url}/post"))[0])
    assert cause in shown and not re.search("--(?:via|from|url)|Save the page", shown)


def test_a_name_that_is_both_an_address_and_a_file_is_the_address(client):
    with Site({"/post": page(reread.read(KOREAN))}) as site:
        name = Path(site.url.removeprefix("http://"), "post")
        name.parent.mkdir()
        name.write_text(POST, encoding="utf-8")
        first_reply(client, text=str(name))
    assert reread.Library().article(1).language == "ko"


@pytest.mark.parametrize(
    "pasted",
    [
        "What are retries? | A Blog\n{}",
        "재시도 : 네이버 블로그 {}",
        "“{}”",
        "링크:{}",
        "- {} via a friend",
        "{}\n\nHave you seen this? " + "It is well worth the time. " * 6,
    ],
)
def test_a_link_as_people_share_it_is_summarized(client, pasted):
    with Site({"/post": page(reread.read(ENGLISH))}) as site:
        (turn,) = client.turns(client.begin(text=pasted.format(f"{site.url}/post")))
        assert turn["markdown"] == reread.summarize(f"{site.url}/post").markdown


def test_a_text_with_no_title_is_named_by_its_opening_also_in_a_conversation(client):
    texts = [prose(25, seed) for seed in (1, 2)]
    client.send_to(first_reply(client, text=texts[0]), text=texts[1])
    assert [post.title[:30] for post in reread.Library().posts()] == [text[:30] for text in texts[::-1]]


def test_an_answer_has_its_whole_post_beside_it(client):
    id = client.begin(text="examples/retries.md How long is a key remembered?")
    events = client.get(f"/api/readings/{id}").text
    assert (events.count("event: post"), "What we would do again" in events) == (1, True)


def test_a_long_question_beside_a_link_is_a_question(client):
    question = f"How long is a key remembered, {'if the service remembers a key, ' * 6}in hours?"
    (turn,) = client.turns(client.begin(text=f"examples/retries.md {question}"))
    assert turn["file"].endswith("answer.md")


def test_a_failed_follow_up_hides_nothing_that_a_command_did_and_is_dismissed_alone(client):
    id = first_reply(client)
    client.send_to(id, text="thanks")
    assert len(client.listed()) == 1
    assert "Failed" in text_of(client.send_to(id, text="in Korean")[2])
    reread.Conversation.latest(save=True).send("shorter")
    assert ["markdown" in turn for turn in client.turns(id)] == [True, True, True, False]
    client.post("/api/library/remove", data={"readings": id})
    assert len(client.turns(id)) == 3
    client.send_to(id, text="in Korean")
    reread.Library().remove(1)
    assert client.get(f"/api/readings/{id}").status_code == 404


def test_a_summary_that_a_command_made_since_joins_the_conversation(client):
    id = first_reply(client)
    later = reread.summarize(ENGLISH, words=60, save=True)
    client.send_to(1, text="shorter")
    assert [turn["markdown"] == later.markdown for turn in client.turns(id)] == [False, True, False]


def test_a_stop_that_comes_while_the_reply_is_saved_is_too_late(client, monkeypatch):
    saving, stopping, save, cancel = threading.Event(), threading.Event(), Store.save, Services.cancel

    def slow_save(*arguments, **keywords):
        saving.set()
        stopping.wait()
        return save(*arguments, **keywords)

    monkeypatch.setattr(Store, "save", slow_save)
    monkeypatch.setattr(Services, "cancel", lambda services: (cancel(services), stopping.set())[0])
    id = client.begin(text=POST)
    assert saving.wait(120)
    client.post(f"/api/readings/{id}/stop")
    assert (len(reread.Library().posts()), "markdown" in client.turns(id)[0]) == (1, True)


def test_an_upload_is_not_taken_for_the_servers_file_of_that_name(client):
    Path("post.md").write_text(POST, encoding="utf-8")
    client.turns(client.begin(files={"files": ("post.md", Path(KOREAN).read_bytes())}))
    assert [post.file for post in reread.Library().posts()] == [""]


def test_links_are_read_and_a_text_that_has_one_is_not_followed(client):
    with Site({"/a": page(reread.read(ENGLISH)), "/b": page(reread.read(KOREAN))}) as site:
        client.turns(client.begin(text=f"{site.url}/a\r\n\r\n{POST}"))
        assert site.requests == []
        assert "24 hours" in text_of(
            client.turns(client.begin(text=f"{site.url}/a How long is a key remembered?"))[0]
        )
        (digest,) = client.turns(id := client.begin(text=f"{site.url}/a,{site.url}/b\r\n{site.url}/gone"))
        assert client.send_to(id, text="without the second post")[1]["markdown"].startswith("# How retries")
    assert digest["markdown"].startswith("# Digest of 2 posts")
    assert f"Incomplete Left out {site.url}/gone" in text_of(digest)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"text": "What is jitter?"}, "Give a link"),
        ({"text": POST, "words": "3"}, "words"),
        ({"text": POST, "words": "many"}, "words"),
        ({"text": POST, "language": "Klingon"}, "Klingon"),
        ({"text": POST, "summary": " "}, "Paste the summary"),
        ({"text": "examples/retries.md examples/cache-ko.md", "summary": "It is."}, "one post"),
        ({"posts": ["7", "8"]}, "7"),
        ({"address": "file:///post.md"}, "web address"),
    ],
)
def test_a_bad_form_is_refused_with_its_cause(client, fields, cause):
    response = client.post("/api/readings", data=fields)
    assert (response.status_code, cause in response.text, "--url" in response.text) == (400, True, False)


def test_a_form_chooses_no_other_setting(gemini, client):
    first_reply(client, model="offline", save="0")
    assert reread.Library().summaries(1)[0].writers == ["gemini-3.8-flash"]


def test_a_key_that_a_provider_repeats_does_not_reach_the_browser(gemini, client):
    gemini.reply = Status(400, "Bad request from the-secret-key")
    text = text_of(client.turns(client.begin(text=POST))[0])
    assert ("Bad request" in text, "the-secret-key" in text) == (True, False)


def test_a_bug_is_a_failure_that_names_only_its_kind(client, monkeypatch):
    def fail(*_):
        raise KeyError("the-secret-key")

    monkeypatch.setattr(desk.Attempt, "carry_out", fail)
    text = text_of(client.turns(client.begin(text=POST))[0])
    assert ("KeyError" in text, "the-secret-key" in text) == (True, False)


def test_conversations_are_shared_with_the_command_and_outlast_the_server(serve):
    chat = reread.Conversation(save=True)
    replies = [chat.send(ENGLISH), chat.send("shorter")]
    with Client(serve()) as client:
        client.send_to(1, text="How long is a key remembered?")
    with Client(serve()) as client:
        turns = client.turns(1)
    assert [turn["markdown"] for turn in turns[:2]] == [reply.markdown for reply in replies]
    assert turns[2]["markdown"] == reread.Conversation.latest().turns[2].markdown


def test_an_earlier_conversation_about_a_post_stays_within_reach(client):
    earlier, _ = first_reply(client), first_reply(client, words=60)
    assert client.listed() == [reread.read(ENGLISH).title] * 2
    client.post("/api/library/remove", data={"conversations": earlier})
    assert (len(client.listed()), client.get(f"/api/readings/{earlier}").status_code) == (1, 404)


def test_several_conversations_are_deleted_at_once(client):
    ids = [first_reply(client, words=words) for words in (60, 80, 100)]
    client.post("/api/library/remove", data={"conversations": [*ids[:2], "unknown"]}).raise_for_status()
    assert [client.get(f"/api/readings/{id}").status_code for id in ids] == [404, 404, 200]


def test_with_no_save_a_conversation_goes_on_and_nothing_is_written(serve):
    with Client(serve(save=False)) as client:
        assert len(client.send_to(first_reply(client), text="shorter")) == 2
        assert len(client.listed()) == 1
    assert not reread.Library().path.exists()


def test_deleting_a_post_ends_the_run_that_would_bring_it_back(gemini, client):
    id = first_reply(client)
    gemini.may_judge.clear()
    client.post(f"/api/readings/{id}", data={"text": "shorter"})
    with client.stream("GET", f"/api/readings/{id}") as events:
        client.post("/api/library/remove", data={"posts": 1})
        gemini.may_judge.set()
        assert "Stopped" in events.read().decode()
    assert client.listed() == []


def test_a_picture_may_not_come_from_another_private_address(client):
    with Site({"/a.png": b"\x89PNG\r\n\x1a\n"}) as site:
        response = client.post(
            "/api/picture", data={"src": f"{site.url}/a.png", "page": "https://blog.example/"}
        )
    assert (response.status_code, site.requests) == (400, [])


def test_korean_has_every_label_of_the_page():
    assert labels("ko", "page").keys() == labels("en", "page").keys()


@given(st.text("ab <&", min_size=1, max_size=600), st.data())
def test_an_excerpt_is_of_the_passage_and_has_its_first_match(passage, data):
    start = data.draw(st.integers(0, len(passage) - 1))
    end = data.draw(st.integers(start + 1, len(passage)))
    post = {"number": 1, "title": "", "url": "", "file": "", "saved": "2026-01-01", "summaries": 1}
    hit = Hit(**post, block="b1", passage=passage, marks=[(start, end)])
    shown = lxml.html.fromstring(f"<p>{excerpt(hit)}</p>")
    assert [mark.text for mark in shown] == [passage[start:end]]
    assert shown.text_content().strip("…") in passage


def test_a_port_that_is_taken_is_named(server):
    with pytest.raises(reread.RereadError, match=r"port \d+: Address already in use\. .*--port"):
        PageServer({}, httpx.URL(server.origin).port)


@pytest.mark.skipif(os.name == "nt", reason="sends a signal")
def test_the_command_prints_its_address_opens_it_and_ends_quietly():
    os.mkfifo("opened")
    Path("browser").write_text('#!/bin/sh\necho "$1" > opened\n')
    Path("browser").chmod(0o755)
    command, variables = [sys.executable, "-m", "reread", "serve", "--port", "0"], {"BROWSER": "./browser"}
    with subprocess.Popen(
        command, env=os.environ | variables, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            address = process.stdout.readline()
            assert address.startswith("http://127.0.0.1:")
            assert Path("opened").read_text() == address
            assert httpx.get(address.strip()).status_code == 200
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.wait(), "Traceback" in process.stderr.read()) == (0, False)
