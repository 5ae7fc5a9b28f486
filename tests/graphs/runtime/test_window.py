from reread.graphs.runtime import pack


def test_a_run_that_ends_for_its_number_leaves_the_next_all_the_room():
    assert [*map(len, pack(range(160), lambda _: 1, 62, most=40))] == [40, 40, 40, 40]
    assert pack([3, 9, 1, 1, 1], lambda size: size, 5, most=2) == [[3], [9], [1, 1], [1]]
