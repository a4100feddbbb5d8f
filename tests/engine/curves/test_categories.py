import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import ndtr

from rocktui.engine.curves.categories import Tables, labroc5, runs_of


def test_runs_drop_empty_categories_and_stop_at_each_table():
    cells = np.array(
        [[[1, 0, 2, 1, 1, 0], [0, 0, 0, 1, 2, 3]], [[0, 0, 4, 0, 0, 0], [1, 1, 0, 2, 0, 0]]]
    )
    tables = Tables.of_runs(cells.astype(float))
    assert tables.sizes.tolist() == [4, 3]
    assert tables.cells.tolist() == [[3, 1, 1, 0, 0, 4, 0], [0, 1, 2, 3, 2, 0, 2]]
    assert runs_of(cells[0].astype(float)).tolist() == [0, 0, 0, 1, 2, 3]


@given(st.lists(st.integers(1, 1000), min_size=2, max_size=60), st.integers(3, 40))
def test_labroc5_gives_exactly_the_count_asked_for(sizes, count):
    positive = np.arange(len(sizes)) % 2
    merged = labroc5(sizes * (1 - positive), sizes * positive, count)
    assert merged[0] == 0
    assert set(np.diff(merged)) <= {0, 1}
    assert merged[-1] + 1 == min(count, len(sizes))


def test_labroc5_spreads_its_boundaries_evenly():
    positive = np.arange(20_000) % 2
    merged = labroc5(1 - positive, positive, 10)
    places = ndtr(1.96 * (np.flatnonzero(np.diff(merged)) / 10_000 - 1))
    assert np.allclose(np.diff(places), 0.095, atol=1e-3)
