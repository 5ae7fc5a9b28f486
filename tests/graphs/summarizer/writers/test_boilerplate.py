import pytest

import reread
from reread.graphs.summarizer.writers.boilerplate import is_boilerplate
from tests.posts import article, prose

LINKED = "Seven queues that every engineer should know."


@pytest.mark.parametrize(
    "blocks",
    [
        ["Hello everyone, and welcome to another post on queues."],
        ["Join our weekly newsletter to hear more about queues."],
        ["We use cookies to remember which queues you like."],
        ["We may earn a small commission when you buy a queue."],
        ["Photo by Ada Lindqvist, taken at a queue in Oslo."],
        ["Update (March 3): a reader found a typo in the queue."],
        ["Ada Lindqvist is a freelance writer on queues. Oslo has been home to Ada for years."],
        ["Ada Lindqvist is the head of queues at Fjord, where she leads a team of nine."],
        ["This post is the third part of a series on queues."],
        ["저는 큐를 10년째 만들고 있는 백엔드 개발자입니다."],
        ["이 포스트는 큐를 하나씩 살펴보는 시리즈의 일부이다."],
        ["## About the author", "Ada Lindqvist builds queues in Oslo for a living."],
        ["Queues are lines of waiting work. A worker takes the...", "queues.example.org"],
        [{"kind": "paragraph", "text": LINKED, "markdown": LINKED, "links": [{"text": LINKED, "url": "x"}]}],
        ["도움이 되셨다면 공감과 댓글을 남겨 주시면 좋겠습니다."],
        ["이 글은 업체에서 제품을 제공받아 작성한 후기입니다."],
    ],
)
def test_is_not_picked_even_with_words_to_spare(blocks):
    summary = reread.summarize(article(prose(6), *blocks, title="Queues"), words=500)
    assert {claim.evidence[0] for claim in summary.claims} == {"b1"}


@pytest.mark.parametrize(
    "sentence",
    [
        "Browsers send cookies with every request to the same site.",
        "Consumers subscribe to a topic and read at their own pace.",
        "A newsletter earns more per reader than a banner does.",
        "Update the index before you delete the old rows.",
        "Thanks to the cache, most requests never reach the disk.",
        "소비자는 토픽을 구독하고 메시지를 차례로 읽습니다.",
    ],
)
def test_a_post_may_be_about_the_same_things(sentence):
    assert not is_boilerplate(sentence)
