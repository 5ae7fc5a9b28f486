import pytest

from reread.graphs.checking import Checker
from reread.graphs.values import Article, Block

ENGLISH = [
    ("heading", "The move to Kestrel"),
    ("paragraph", "Marta Lindqvist moved the search service to Kestrel 3.10 in March 2024. "
     "Median latency fell from 180 ms to 45 ms. The cluster now handles 1,200 queries a second."),
    ("paragraph", "The new index does not support wildcard queries. Each worker makes three attempts."),
    ("heading", "Costs in Norway"),
    ("paragraph", "Hosting costs dropped by 30.26%, to $1.2 billion a year. "
     "The International Energy Agency audited the bill."),
    ("paragraph", "The rollout had these stages:"),
    ("list", "Shadow traffic\nA canary region\nHalf of the fleet\nThe whole fleet\nCleanup of old hosts"),
    ("paragraph", 'We set max_shards and called rebuild_index() once. '
     '"It was the calmest launch of my career," '
     "said Tomas Ferreira. The code is at https://example.org/kestrel and the loss is $a^n$."),
    ("table", "Engine | Memory\nKestrel | 16 GB\nLucene | 48 GB"),
    ("figure", "Disk usage shrank to 740 GB after compaction."),
]  # fmt: skip
KOREAN = [
    ("heading", "검색 서버 이전"),
    ("paragraph", "검색팀은 안드로이드 앱의 검색을 Redis로 옮겼습니다. 응답 시간은 50퍼센트 감소했습니다."),
    ("paragraph", "색인에는 문서 12억 건이 들어 있습니다. 새 색인은 와일드카드 검색을 지원하지 않습니다."),
    ("paragraph", "배포 작업은 도커 이미지를 만들어 세 지역에 차례로 진행했습니다."),
]


def post(blocks, **fields):
    numbered = [
        Block(id=f"b{n}", kind=kind, text=text, markdown=text, level=2 * (kind == "heading"))
        for n, (kind, text) in enumerate(blocks, 1)
    ]
    return Article(blocks=numbered, **fields)


@pytest.fixture(scope="session")
def article():
    return post(
        ENGLISH, title="Faster search at Finchwood", date="2025-06-17", url="https://example.org/post"
    )


@pytest.fixture(scope="session")
def korean_article():
    return post(KOREAN, title="검색 개선기", language="ko")


@pytest.fixture(scope="session")
def checker(article):
    return Checker(article, "en")
