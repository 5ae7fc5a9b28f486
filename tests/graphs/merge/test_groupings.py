from hypothesis import given, strategies as st

from reread.graphs.merge.groupings import Grouping, Topic, cited, related

SENTENCE = st.integers(0, 6)


@given(st.lists(st.tuples(SENTENCE, SENTENCE, st.booleans())))
def test_relating_sentences_neither_loses_nor_doubles_one(relations):
    grouping = Grouping(topics=[Topic(points=[[[n]] for n in range(at, at + 3)]) for at in (0, 3)])
    for first, second, agree in relations:
        grouping = related(grouping, first, second, agree=agree)
    assert sorted(sentence for point in grouping.points for sentence in cited(point)) == list(range(6))
