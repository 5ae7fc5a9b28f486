from reread.graphs.text import Index, similarity, terms


def test_terms_are_stems_of_content_words():
    assert terms("The caches were caching") == ["cach", "cach"]
    assert terms("Redis는 캐시를 갱신합니다") == terms("redis 캐시 갱신")


def test_similarity_is_a_share_of_the_shorter_text():
    assert similarity("slow database", "A slow network hid the database.") == 1
    assert similarity("slow database", "slow network") == 0.5
    assert similarity("the", "the") == 0


def test_a_rare_term_outranks_a_common_one():
    index = Index(["retry storm", "retry budget", "retry jitter", "gardening"])
    assert index.search("a retry budget", 10) == [1, 0, 2]
    assert Index([]).search("retry", 3) == Index(["the"]).search("retry", 3) == []
