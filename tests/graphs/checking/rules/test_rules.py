import pytest
from hypothesis import given, strategies as st

from reread.graphs.checking import Checker
from reread.graphs.checking.checker import settle
from tests import posts


@pytest.mark.parametrize(
    "text",
    [
        "The cluster handles 1.2k queries per second.",
        "Each worker makes 3 attempts.",
        "Hosting costs fell by about 30 percent.",
        "Lindqvist's search service moved to Kestrel in March.",
        "Wildcard queries aren't supported by the new index.",
        "The IEA audited the Norwegian bill.",
        "The rollout had five stages.",
        "Lucene needs 48 GB of memory.",
        "Compaction shrank disk usage to 740 GB.",
        "At Finchwood, median latency fell to 45 ms.",
        "They set `max_shards` and called `rebuild_index`.",
        "Ferreira called it “the calmest launch”.",
        "The code is at https://example.org/kestrel.",
        "Ultimately the loss is $a^{n}$.",
        "Faster search was published on June 17, 2025.",
    ],
)
def test_faithful_sentences_pass(checker, text):
    claim = checker.check(text)
    assert (claim.verdict, claim.checked_by) == ("supported", ["rules"]), claim.reason


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("The cluster now handles 1,500 queries a second.", "1,500 where the post says 1,200"),
        ("Median latency fell to 45 seconds.", "45 seconds"),
        ("Each worker makes two attempts.", "two where the post says three"),
        ("Hosting costs dropped by 16%.", "16%"),
        ("The search service moved to Kestrel 3.1.", "3.1"),
        ("The search service moved to Kestrel in April 2024.", "April"),
        ("Eleven workers moved the search service.", "Eleven"),
        ("The search service moved to Elasticsearch.", "Elasticsearch"),
        ("Google audited the hosting bill.", "Google"),
        ("The search service moved to Kestrel on H100 hosts.", "H100"),
        ("They set `min_shards` once.", "min_shards"),
        ("They called drop_index() once.", "drop_index"),
        ("Ferreira said “we will never migrate anything again”.", "quotation"),
        ("The code is at https://example.org/other.", "example.org/other"),
        ("The code is at https://example.or.", "example.or"),
        ("The code is at evil.test today.", "evil.test"),
        ("The [code](/kestrel) is public.", "[code](/kestrel)"),
        ("![Disk usage](https://example.org/kestrel) shrank.", "![Disk usage]"),
    ],
)
def test_inventions_are_unsupported(checker, text, named):
    claim = checker.check(text, ["b2"])
    assert claim.verdict == "unsupported"
    assert named in claim.reason


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("The new index supports wildcard queries.", "negation"),
        ("Wildcard queries are supported in the index.", "negation"),
        ("The cluster does not handle 1,200 queries a second.", "negation"),
        ("The cluster never handles big queries.", "negation"),
        ("Median latency rose to 45 ms.", "“rose” where the post says “fell”"),
        ("Median latency fell from 45 ms to 180 ms.", "from 180 ms to 45 ms"),
        ("Tomas Ferreira moved the search service to Kestrel 3.10 in March 2024.", "Marta Lindqvist"),
        ("The rollout had four stages.", "count"),
        ("The new index delights customers and simplifies hiring for queries.", "delights"),
        ("The loss is $b^n$.", "formula"),
        ("Children enjoy chocolate during winter.", "nothing like it"),
    ],
)
def test_what_a_reader_must_decide_is_doubtful(checker, text, named):
    claim = checker.check(text)
    assert claim.verdict == "doubtful"
    assert named in claim.reason


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("색인에는 문서 1,200,000,000건이 있다.", "supported"),
        ("Redis를 쓰자 응답 시간이 50% 감소했다.", "supported"),
        ("배포는 3개 지역에 차례로 진행했다.", "supported"),
        ("응답 시간은 50퍼센트 증가했습니다.", "doubtful"),
        ("새 색인은 와일드카드 검색을 지원한다.", "doubtful"),
        ("검색팀은 Android 앱의 검색을 Redis로 옮겼다.", "doubtful"),
        ("배포 작업은 쿠버네티스 이미지를 만들어 세 지역에 차례로 진행했습니다.", "doubtful"),
        ("색인에는 문서 120억 건이 들어 있다.", "unsupported"),
        ("검색팀은 앱의 검색을 Memcached로 옮겼다.", "unsupported"),
        ("네이버는 앱의 검색을 Redis로 옮겼다.", "unsupported"),
        ("김민수 교수는 앱의 검색을 Redis로 옮겼다.", "unsupported"),
    ],
)
def test_korean(korean_article, text, verdict):
    claim = Checker(korean_article, "ko").check(text)
    assert claim.verdict == verdict, claim.reason


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("호스팅 비용은 연 12억 달러로 줄었다.", "unjudged"),
        ("국제에너지기구가 “청구서를 꼼꼼히 모두 감사했다”고 한다.", "unjudged"),
        ("구글의 비용은 줄지 않았다.", "unjudged"),
        ("Google이 청구서를 감사했다.", "doubtful"),
        ("호스팅 비용은 연 15억 달러로 줄었다.", "unsupported"),
        ("`min_shards`를 설정했다.", "unsupported"),
        ("https://evil.test를 참고한다.", "unsupported"),
    ],
)
def test_across_languages_only_values_and_code_are_hard(article, text, outcome):
    claim = Checker(article, "ko").check(text, ["b5"])
    assert ("unjudged" if claim.is_unjudged else claim.verdict) == outcome, claim.reason


def test_a_korean_post_leaves_english_names_to_the_model(korean_article):
    assert (
        Checker(korean_article, "en").check("Docker images hold 1.2 billion documents.", ["b3"]).is_unjudged
    )


@pytest.mark.parametrize(
    ("heading", "verdict"),
    [
        ("Why Smaller Bills Matter", "supported"),
        ("Step 7: Guardrails And Takeaways", "supported"),
        ("Lessons From Netflix", "unsupported"),
        ("Hard lessons from Apple", "unsupported"),
        ("The 99% Saving", "unsupported"),
    ],
)
def test_headings(checker, heading, verdict):
    claim = checker.check_heading(heading, ["b5"])
    assert (claim.text, claim.verdict) == (heading, verdict)


@given(st.integers(1300, 99_999).filter(lambda number: number not in (2024, 2025)))
def test_no_changed_figure_survives_an_approving_model(checker, number):
    claim = checker.check(f"The cluster now handles {number:,} queries a second.", ["b2"])
    assert settle(claim, True).verdict == "unsupported"


PIECES = [
    "Kestrel",
    "not",
    "fell",
    "45",
    "ms",
    "1,200",
    "the",
    "index",
    "색인",
    "않",
    "“",
    "”",
    '"',
    "`",
    "$",
    "(",
    ")",
    "[",
    "]",
    ".",
    ",",
    "만",
    "May",
    "İ",
    "ß",
    "\\",
    "*",
    "\n",
    "https://",
]


@given(
    st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join) | st.text(max_size=30),
    st.lists(st.sampled_from(["b1", "b2", "b7", "b9", "b99", ""]), max_size=3),
    st.sampled_from(["en", "ko", "de"]),
)
def test_any_text_gets_a_verdict_with_real_evidence(article, text, cited, language):
    claim = Checker(article, language).check(text, cited)
    assert claim.reason
    assert set(claim.evidence) <= article.by_id.keys()
    assert claim.passage in (article.by_id[claim.evidence[0]].text if claim.evidence else "")
    assert claim.evidence or claim.verdict != "supported"


@pytest.mark.parametrize(
    ("text", "is_negated"),
    [
        ("Retries never cause timeouts.", True),
        ("Retries do not cause timeouts.", True),
        ("Retries cause timeouts.", False),
        ("Customers are not waiting.", False),
    ],
)
def test_a_negation_counts_only_in_its_own_clause(text, is_negated):
    post = posts.article("No customers were waiting, so the retries caused timeouts.")
    assert Checker(post, "en").check(text).has("negated") == is_negated


@pytest.mark.parametrize(
    ("text", "is_opposite"),
    [
        ("Kestrel had a worse recall compared to the old index.", True),
        ("Kestrel had a better recall compared to the old index.", False),
        ("Both were worse than a full scan.", False),
    ],
)
def test_a_direction_is_backed_only_where_it_is_said_of_the_same_thing(text, is_opposite):
    post = "Kestrel had a better recall compared to the old index, although both were worse than a full scan."
    assert Checker(posts.article(post), "en").check(text).has("opposite") == is_opposite


def test_a_changed_unit_is_named_once():
    post = posts.article(
        "The hand has 5 fingers. At first it could hold the cube for 5 seconds without a drop."
    )
    claim = Checker(post, "en").check("At first it could hold the cube for 5 minutes without a drop.")
    assert claim.reason == "It says 5 minutes where the post says 5 seconds."


def test_what_rose_and_then_fell_may_be_said_to_have_fallen():
    post = posts.article("Latency rose at first, but by the end of the second week it fell.")
    assert not Checker(post, "en").check("Latency fell by the end of the second week.").has("opposite")
