import pytest
from hypothesis import given, strategies as st

from reread.graphs.text import TEX, count_words, detect_language, split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Lee et al. (2020) use Node.js v1.2.", "It costs $9.50.", "Others cost $3."],
        ["Let $x = 1. Y$ be given.", "Call `a. B()` next.", "See https://a.example/x?y=1.Z now."],
        ["캐시는 3.5배 빠르다.", '"정말 그런가?"라고 물었다.', "1. 첫째는 속도입니다."],
        ["これはペンです。", "「そうですか。」と言った。"],
        ["We ran Vue 1.x.", "It was slow.", "Python 3.x. users should move.", "We left 2.x.x.", "It hurt."],
        [
            "Wrap it in a div.",
            "npm is slow, so use refs.",
            "useState takes max. 5 ms in 1.x.",
            "2.x is next.",
        ],
        ["Varga et al. [12] measured it.", "So did Ito et al. [2019].", "We agree."],
        ["We moved from Dept. & Div. codes to names.", "The Mfg. & Ops. teams met.", "See Eq. (4) for more."],
        ["It takes an io.Reader and calls fmt.Println.", "We left ASP.NET for .NET 8.", "It hurt."],
        ["Use base64.StdEncoding or time.Now().Unix() here.", "Read items[0].Name then."],
        ["It was the max.", "We use Redis.", "npm is slow.", "then it broke."],
    ],
)
def test_splits_only_between_sentences(sentences):
    assert list(split_sentences(" ".join(sentences))) == sentences


def test_korean_without_full_stops_is_cut_at_its_verb_endings():
    sentences = [f"{day}일에는 아침 일찍 서울에서 출발해 부안의 바다를 보고 왔어요" for day in range(1, 9)]
    assert list(split_sentences(" ".join(sentences))) == sentences


@given(st.text() | st.text(alphabet='aB1 .?!$`"\n다。'))
def test_sentences_are_verbatim_and_lose_nothing(text):
    sentences = split_sentences(text)
    assert all(sentence in text for sentence in sentences)
    assert "".join("".join(sentences).split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("text", "math"),
    [
        ("From $9.50 to $12.", []),
        ("It is $5 or US$7.", []),
        ("Pay $5 for $x^2$.", ["$x^2$"]),
        ("$2n$", ["$2n$"]),
    ],
)
def test_tells_tex_from_money(text, math):
    assert TEX.findall(text) == math


@pytest.mark.parametrize(
    ("text", "words"), [("One two — three.", 3), ("캐시가 곧 만료됩니다.", 3), ("今日は晴れだ。", 3)]
)
def test_counts_words(text, words):
    assert count_words(text) == words


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Kubernetes의 Deployment와 ReplicaSet을 비교합니다.", "ko"),
        ("The word 캐시 is the Korean for a cache, and it is common in posts.", "en"),
        ("東京の天気は晴れです。", "ja"),
        ("今天北京天气很好。", "zh"),
        ("Das ist nicht der Grund, und es ist auch keine Lösung.", "de"),
        ("Wczoraj wdrożyliśmy nową wersję usługi i od razu zauważyliśmy, że odpowiada wolniej.", "pl"),
        ("Dün hizmetin yeni sürümünü yayınladık ve hemen daha yavaş yanıt verdiğini fark ettik.", "tr"),
        ("Hôm qua chúng tôi đã triển khai phiên bản mới và nhận thấy dịch vụ chậm hơn.", "vi"),
        ("Вчера мы выпустили новую версию Kubernetes, и сервис стал отвечать медленнее.", "ru"),
        ("Born on 7 October 1978 in Lagos, Nigeria", "en"),
    ],
)
def test_detects_the_language(text, language):
    assert detect_language(text) == language


@pytest.mark.parametrize(
    ("text", "default", "language"),
    [("1,204", "ko", "ko"), ("Mary Shelley", "de", "de"), ("Mary Shelley", "ko", "en"), ("", "fr", "fr")],
)
def test_a_text_that_does_not_show_its_language_has_the_default_if_its_script_allows(text, default, language):
    assert detect_language(text, default) == language


def test_sentences_with_no_space_between_them_are_split():
    assert split_sentences("It was slow.We fixed it in May.") == ("It was slow.", "We fixed it in May.")
