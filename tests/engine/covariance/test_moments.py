"""DeLong, Obuchowski, Gallas and Hanley-McNeil against their definitions."""

from itertools import product

import numpy as np
import pytest
from definitions import arrays, codes, errors_from, errors_of, psi_of
from hypothesis import given
from hypothesis import strategies as st

from rocktui import InputError, Study, analyze
from rocktui.engine.covariance import gallas

BASIS = np.array([[1, -1, 0], [1, 0, -1]])
DATA = st.tuples(st.integers(0, 10**6), st.sampled_from([None, 1]), st.sampled_from([0, 0.15]))


def placements(truth, ratings):
    """Per class, (curves, cases) placement − AUC, NaN where unread."""
    psis = np.ma.masked_invalid([psi_of(truth, column) for column in ratings.T])
    areas = psis.mean(axis=(1, 2))[:, None]
    return [(psis.mean(axis=axis) - areas).filled(np.nan) for axis in (2, 1)]


@given(DATA)
def test_delong_and_zhou_gatsonis(data):
    truth, ratings = arrays(data[0], 36, (3,), *data[1:])
    expected = np.zeros((3, 3))
    for values, r, s in product(placements(truth, ratings), range(3), range(3)):
        n_r, n_s, both = (np.isfinite(v).sum() for v in [*values[[r, s]], values[r] * values[s]])
        expected[r, s] += both / (n_r * n_s * (both - 1)) * np.nansum(values[r] * values[s])
    result = analyze(Study.from_arrays(truth, ratings))
    assert errors_of(result) == pytest.approx(errors_from(expected), nan_ok=True)


@given(st.integers(0, 10**6))
def test_obuchowski_for_clusters(seed):
    truth, ratings = arrays(seed, 50, (2,), step=0.5)
    clusters = np.unique(np.random.default_rng(seed).integers(0, 20, 50), return_inverse=True)[1]
    member = [clusters[truth == k, None] == np.unique(clusters) for k in (0, 1)]
    q, p = (v @ m / len(m) for v, m in zip(placements(truth, ratings), member, strict=True))
    f0, f1, f = (n / (n - 1) for n in [*(m.any(axis=0).sum() for m in member), clusters.max() + 1])
    expected = f0 * q @ q.T + f1 * p @ p.T + f * (p @ q.T + q @ p.T)
    result = analyze(Study.from_arrays(truth, ratings, clusters=clusters))
    assert errors_of(result) == pytest.approx(errors_from(expected))


@pytest.mark.parametrize("direct", [0, 10**9], ids=["dominance", "direct"])
@given(data=DATA)
def test_gallas(direct, data):
    truth, ratings = arrays(data[0], 24, (3,), *data[1:])
    psis = [psi_of(truth, column) for column in ratings.T]
    apart = ~np.eye(12, dtype=bool)[:, None, :, None] & ~np.eye(12, dtype=bool)[None, :, None, :]
    expected = np.array(
        [
            [
                np.nanmean(a) * np.nanmean(b) - np.nanmean(np.multiply.outer(a, b)[apart])
                for b in psis
            ]
            for a in psis
        ]
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(gallas, "_DIRECT_PAIRS_PER_CASE_AND_CURVE", direct)
        result = analyze(Study.from_arrays(truth, ratings), uncertainty="gallas")
    assert errors_of(result) == pytest.approx(errors_from(expected), nan_ok=True, abs=1e-7)
    assert ("no-variance" in codes(result)) == (
        np.linalg.eigvalsh(BASIS @ expected @ BASIS.T)[0] <= 0
    )


def test_hanley_and_mcneil_on_their_own_table():
    ratings = np.repeat([1, 2, 3, 4, 5] * 2, [33, 6, 6, 11, 2, 3, 2, 2, 11, 33])
    subject = Study.from_arrays(np.repeat([0, 1], [58, 51]), ratings)
    row = analyze(subject, uncertainty="hanley-mcneil").tables["estimates"]
    assert (row["estimate"][0], row["se"][0]) == pytest.approx((0.893, 0.0325), abs=5e-4)


def test_hanley_mcneil_needs_the_pairing_set_aside():
    subject = Study.from_arrays(*arrays(1, 40, (2,)))
    with pytest.raises(InputError, match="--unpaired"):
        analyze(subject, uncertainty="hanley-mcneil")
    errors = errors_of(analyze(subject, uncertainty="hanley-mcneil", unpaired=True))
    assert errors[2] == pytest.approx(np.hypot(*errors[:2]))
