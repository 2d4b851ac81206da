from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pipeline.splitting import assign_folds, assign_splits


def assign_all(contents):
    return assign_splits(np.array(contents), [None] * len(contents))


def test_equal_welds_are_split_six_two_two():
    assert Counter(assign_all([[1, 3]] * 10)) == {0: 6, 1: 2, 2: 2}
    assert Counter(assign_all([[1, 3]] * 1000)) == {0: 600, 1: 200, 2: 200}


def test_a_class_in_three_welds_reaches_every_split():
    assert sorted(assign_all([[1, 5, 2]] * 3 + [[1, 5, 0]] * 17)[:3]) == [0, 1, 2]


def test_a_class_in_one_weld_is_trained_on_and_one_in_two_is_tested_too():
    splits = assign_all([[1, 5, 9, 0], [1, 5, 0, 4], [1, 5, 0, 4]] + [[1, 5, 0, 0]] * 7)
    assert (splits[0], sorted(splits[1:3])) == (0, [0, 2])


def test_new_welds_go_where_they_are_missing():
    assert sorted(assign_splits(np.array([[1, 2]] * 10), [0] * 6 + [None] * 4)[6:]) == [1, 1, 2, 2]


@given(
    st.lists(st.tuples(st.integers(1, 60), st.integers(0, 30), st.integers(0, 3)), min_size=3),
    st.lists(st.integers(0, 2), max_size=3),
)
def test_no_split_is_empty_and_fixed_welds_stay(free, fixed):
    splits = assign_splits(np.array([(2, 1, 1)] * len(fixed) + free), fixed + [None] * len(free))
    assert splits[: len(fixed)] == fixed
    assert set(splits) == {0, 1, 2}


@given(st.lists(st.tuples(st.integers(1, 60), st.integers(0, 30)), min_size=5))
def test_no_fold_is_empty(contents):
    assert set(assign_folds(np.array(contents), 5)) == set(range(5))
