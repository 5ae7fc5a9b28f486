from hypothesis import given, strategies as st

from reread.graphs.merge.groupings import Grouping, plain, related

SENTENCE = st.integers(0, 6)


@given(st.lists(st.tuples(SENTENCE, SENTENCE, st.booleans())))
def test_relating_sentences_neither_loses_nor_doubles_one(relations):
    grouping = Grouping(points=plain(range(6)))
    for first, second, agree in relations:
        grouping = related(grouping, first, second, agree=agree)
    assert sorted(sentence for point in grouping.points for sentence in point.cited) == list(range(6))


def test_a_draft_that_was_checkpointed_with_topics_opens():
    grouping = Grouping.model_validate_json('{"topics":[{"heading":"A","points":[[[0,3]],[[1],[4]]]}]}')
    assert [(point.cited, point.is_disputed) for point in grouping.points] == [
        ([0, 3], False),
        ([1, 4], True),
    ]
