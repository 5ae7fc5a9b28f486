import pytest
from hypothesis import given, strategies as st

from reread.graphs.parent.phrases import Intent, read_phrases
from reread.graphs.text import NAMES


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("Can you make this a bit SHORTER, please?", {"scale": 0.6}),
        ("더짧게해줘", {"scale": 0.6}),
        ("too short", {"scale": 1.6}),
        ("좀 더 자세히 써 주세요", {"scale": 1.6}),
        ("way too long, cut in half", {"scale": 0.5}),
        ("in 60 words", {"count": 60}),
        ("under 1,000 words", {"count": 1000}),
        ("no more than sixty words", {"count": 60}),
        ("20 words shorter", {"count": 20, "change": -1}),
        ("50단어 더 줄여줘", {"count": 50, "change": -1}),
        ("50단어로 줄여줘", {"count": 50, "scale": 0.6}),
        ("cut to 50 words", {"count": 50, "scale": 0.6}),
        ("add 2 more sentences", {"count": 2, "unit": "sentences", "change": 1}),
        ("두 줄 더 추가해줘", {"count": 2, "unit": "sentences", "change": 1}),
        ("두 배로 줄여줘", {"scale": 0.5}),
        ("that is too long", {"scale": 0.6}),
        ("more", {"scale": 1.6}),
        ("one paragraph", {"style": "prose"}),
        ("focus on backoff, jitter and budgets", {"focus": "backoff, jitter and budgets"}),
        ("focus on jitter, shorter", {"focus": "jitter", "scale": 0.6}),
        ("focus on the fix in one sentence", {"focus": "the fix", "count": 1, "unit": "sentences"}),
        ("지터 부분 자세히", {"focus": "지터", "scale": 1.6}),
        ("두 번째 글은 빼줘", {"action": "drop", "posts": [2]}),
        ("세 줄로 해줘", {"count": 3, "unit": "sentences"}),
        ("300자 이내로", {"count": 300, "unit": "characters"}),
        ("give me three bullet points", {"count": 3, "unit": "sentences", "style": "brief"}),
        ("한국어로", {"language": "ko"}),
        ("영어로 번역해 줄 수 있어?", {"language": "en"}),
        ("Japanese please", {"language": "ja"}),
        ("translate", {"language": "other"}),
        ("as prose, in 80 words", {"style": "prose", "count": 80}),
        ("no bullet points", {"style": "prose"}),
        ("불릿 말고 한 문단으로 써줘", {"style": "prose"}),
        ("focusing on the benchmarks", {"focus": "the benchmarks"}),
        ("focus on shorter timeouts, in Korean", {"focus": "shorter timeouts", "language": "ko"}),
        ("focus on Node.js and keep this short", {"focus": "Node.js", "scale": 0.6}),
        ("이번엔 잠금 부분만 영어로", {"focus": "잠금", "language": "en"}),
        ("back to the whole post", {"focus": ""}),
        ("focus on the second post", {"posts": [2]}),
        ("두 번째 글만", {"posts": [2]}),
        ("두 글 비교해줘", {"action": "compare", "posts": [0]}),
        ("how do they differ?", {"action": "compare", "posts": [0]}),
        ("compare both on latency", {"action": "compare", "posts": [0], "focus": "latency"}),
        ("이 글도 추가해줘", {"action": "add", "refers_back": True}),
        ("고마워요", {}),
    ],
)
def test_a_plain_request_is_read_whole(text, fields):
    assert read_phrases(text) == (Intent(**fields), [])


@pytest.mark.parametrize(
    "text",
    [
        "not shorter",
        "less short",
        "more than 200 words",
        "is it too long?",
        "don't translate it",
        "번역하지 마",
        "Why is the timeout shorter?",
        "focus on errors in Korean text",
        "French cooking",
        "shorter " * 60,
    ],
)
def test_a_request_with_other_words_is_not_plain(text):
    assert read_phrases(text)[1]


PIECES = ["in", "60", "0", "٣", "words", "focus", "on", "두", "글", "번째", "first", "post"]
PIECES += ["korean", "위주로", "İtalian", "Ruſſian", "compare", ",", "?", "\0", "half", "자", "a"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map(" ".join))
def test_any_text_is_read_and_a_focus_is_in_its_words(text):
    intent, _ = read_phrases(text)
    assert all(word in text.replace("’", "'") for word in (intent.focus or "").split())
    assert intent.language in (None, "other", *NAMES)
