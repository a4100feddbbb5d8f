"""What every maximum-likelihood model promises, on the shared solver."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import ndtr, ndtri

import rocktui
from rocktui.engine.catalog import MODELS
from rocktui.engine.curves import search
from rocktui.engine.curves.model import Counts
from rocktui.engine.settings import Settings

RELIABILITY = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks/fit_reliability.py"))
random_table = RELIABILITY["random_table"]

ROC_MODELS = ["binormal", "proper", "contaminated", "bigamma"]
TRUE = {
    "binormal": (1.2, 0.6),
    "proper": (1.1, -0.25),
    "contaminated": (2.0, 0.7),
    "bigamma": (1.5, 3.0),
}
HANLEY = [[33, 6, 6, 11, 2], [3, 2, 2, 11, 33]]
"""Hanley and McNeil (1982)."""
FPF = np.array([[0.0, 0.01, 0.15, 0.5, 0.9, 1.0]])

tables = st.integers(0, 10**6).map(random_table)


def model(name, **settings):
    return MODELS[name].load()(Settings(**settings))


def batch(*cells):
    return Counts.stack([Counts(np.array([each], float)) for each in cells])


def fit(name, *cells, **settings):
    return model(name, **settings).fit(batch(*cells))


def area(curves):
    return curves.auc()


def codes(fitted, row=0):
    return [note.code for note in fitted.remarks(row)]


def rated(name, cases, count, rng, parameters=None):
    """`count` tables of six categories from the model's own curve."""
    curves = model(name).curve_type(np.array([parameters or TRUE[name]], float))
    fpf = np.array([[1, 0.7, 0.45, 0.25, 0.12, 0.04, 0]])
    rows = [rng.multinomial(cases, -np.diff(x)[0], count) for x in (fpf, curves.tpf(fpf))]
    return Counts(np.stack(rows, axis=1).astype(float)), curves


def continuous(negatives, positives):
    """One category for each case."""
    truth = np.argsort(np.concatenate([negatives, positives])) >= len(negatives)
    return np.array([~truth, truth], float)


def latent(name, cases, rng):
    """Ratings drawn as each model's definition says, not from its curve."""
    first, second = TRUE[name]
    if name == "bigamma":
        return rng.gamma(first, 1, cases), rng.gamma(first, second, cases)
    x, y = rng.normal(size=(2, cases))
    if name == "contaminated":
        return x, y + first * (rng.random(cases) < second)
    if name == "binormal":
        return x, (first + y) / second
    b = (1 + second) / (1 - second)
    a = first * np.sqrt((1 + b * b) / 2)
    return [v * v - (b * v - a) ** 2 for v in (x, (a + y) / b)]


@pytest.mark.parametrize(
    ("name", "parameters", "auc", "se"),
    [
        ("binormal", (1.656782, 0.713002), 0.911331, 0.029600),
        ("proper", (1.907770, -0.167542), 0.911332, 0.029594),
    ],
)
def test_agrees_with_the_metz_library(name, parameters, auc, se):
    fitted = fit(name, HANLEY)
    assert fitted.status[0] == "ok"
    assert fitted.log_likelihood[0] == pytest.approx(-123.648553, abs=1e-6)
    assert fitted.parameters[0] == pytest.approx(parameters, abs=1e-4)
    assert fitted.curves.auc()[0] == pytest.approx(auc, abs=1e-5)
    assert fitted.errors(area)[0] == pytest.approx(se, rel=1e-3)


def test_contaminated_agrees_with_rjafroc():
    assert fit("contaminated", HANLEY).parameters[0] == pytest.approx((2.2618, 0.9157), abs=2e-3)


@pytest.mark.parametrize("name", ["binormal", "proper"])
def test_no_fit_falls_short_of_a_slow_search(name):
    # The last seeds have a second peak that is narrow, or barely higher.
    seeds = [*range(120), 530, 3149, 3489, 9518]
    status, short = RELIABILITY["shortfalls"](name, seeds, 12)
    assert "failed" not in status
    assert np.nanmax(short) < 1e-6
    assert np.mean(np.abs(short) < 1e-6) > 0.8


@pytest.mark.parametrize("name", ROC_MODELS)
def test_recovers_its_parameters_from_100_000_cases(name):
    fitted = fit(name, continuous(*latent(name, 50_000, np.random.default_rng(1))))
    columns = fitted.columns()
    assert fitted.status[0] == "ok"
    for parameter, true in zip(model(name).parameters, TRUE[name], strict=True):
        assert (
            abs(columns[parameter][0] - true)
            < 3.5 * columns[f"se_{parameter}"][0]
            < 0.3 * abs(true)
        )
    assert columns["chi2_p"][0] > 0.001


@pytest.mark.parametrize("name", ROC_MODELS)
def test_errors_and_goodness_of_fit_are_calibrated(name):
    counts, _ = rated(name, 3000, 400, np.random.default_rng(2))
    fitted = model(name).fit(counts)
    assert fitted.errors(area).mean() == pytest.approx(fitted.curves.auc().std(), rel=0.1)
    columns = fitted.columns()
    assert (columns["chi2_df"] == 3).all()
    assert columns["chi2"].mean() == pytest.approx(3, abs=0.4)


def test_goodness_of_fit_of_continuous_data_holds_its_size_and_sees_a_wrong_model():
    rng = np.random.default_rng(3)
    cells = [continuous(*latent("binormal", 300, rng)) for _ in range(300)]
    assert 0.02 < np.mean(fit("binormal", *cells).columns()["chi2_p"] < 0.05) < 0.09
    wrong = continuous(rng.normal(size=2000), rng.choice([-1, 2], 2000) + rng.normal(size=2000) / 3)
    assert fit("binormal", wrong).columns()["chi2_p"][0] < 1e-6
    assert np.isnan(fit("binormal", HANLEY).columns()["chi2"][0])


def test_proper_intervals_keep_their_coverage_on_the_boundary():
    counts, truth = rated("proper", 100, 600, np.random.default_rng(4), (0, -0.5))
    fitted = model("proper").fit(counts)
    edge = fitted.status == "boundary"
    covered = np.abs(fitted.curves.auc() - truth.auc()) < 1.96 * fitted.errors(area)
    assert 0.4 < edge.mean() < 0.7
    assert (fitted.parameters[edge, 0] == 0).all()
    assert 0.93 < covered[edge].mean() < 0.99
    assert codes(fitted, np.flatnonzero(edge)[0]) == ["boundary-fit"]


@pytest.mark.parametrize("name", ROC_MODELS)
def test_curves_agree_with_their_definitions(name):
    curves = fit(name, *map(random_table, range(40))).curves
    curves = curves.take(np.flatnonzero(np.isfinite(getattr(curves, "smooth", curves).auc())))
    grid = ndtr(np.linspace(-7, 7, 4001))[None]
    heights = curves.tpf(grid)
    assert curves.auc() == pytest.approx(np.trapezoid(heights, grid), abs=1e-5)
    lower = np.trapezoid(heights[:, :2001], grid[:, :2001])
    assert curves.area(np.array([[0, 0.5, 1]])) == pytest.approx(
        np.column_stack([0 * lower, lower, curves.auc()]), abs=1e-5
    )
    assert curves.utility(1.5) == pytest.approx((heights - 1.5 * grid).max(axis=1), abs=1e-4)
    tpf = np.array([[0.6, 0.9]])
    fpf = curves.fpf(tpf)
    inner = (fpf > 1e-9) & (fpf < 1 - 1e-9)
    assert np.abs(curves.tpf(fpf) - tpf)[inner].max() < 1e-7


@given(tables)
def test_swapping_classes_and_direction_mirrors_the_curve(cells):
    for name in ("binormal", "proper"):
        fitted = fit(name, cells, cells[::-1, ::-1])
        assert fitted.status[0] == fitted.status[1]
        np.testing.assert_allclose(*fitted.log_likelihood, rtol=0, atol=1e-6)
        fpf = FPF[:, 2:4]
        mirrored = 1 - fitted.curves.fpf(1 - fpf)[1]
        np.testing.assert_allclose(fitted.curves.tpf(fpf)[0], mirrored, atol=1e-3)


@given(tables, st.sampled_from(ROC_MODELS[1:]))
def test_a_proper_curve_is_concave(cells, name):
    heights = fit(name, cells).curves.tpf(np.linspace(0, 1, 101)[None])
    assert not (np.diff(heights, 2) > 1e-9).any()


@given(st.integers(0, 1000), st.sampled_from(["binormal", "proper"]))
def test_a_monotone_transform_changes_nothing(seed, name):
    truth = np.arange(60) % 2
    ratings = np.random.default_rng(seed).normal(truth).round(1)
    plain, bent = (
        rocktui.analyze(rocktui.Study.from_arrays(truth, x), model=name).tables["fits"]
        for x in (ratings, np.exp(3 * ratings))
    )
    for column in plain:
        np.testing.assert_array_equal(plain[column], bent[column])


@pytest.mark.parametrize("name", ROC_MODELS)
def test_a_table_fits_alike_alone_padded_split_or_among_bad_ones(name):
    table = np.array([[20, 9, 4, 0, 2, 0], [0, 5, 6, 3, 8, 9]])
    split = np.array([[12, 0, 8, 9, 4, 0, 2, 0, 0], [0, 0, 0, 5, 6, 3, 8, 4.5, 4.5]])
    wild = [[0, 69798, 0, 6], [2982, 0, 662370, 0]]
    large = continuous(*latent(name, 3000, np.random.default_rng(5)))
    fitted = fit(name, [[0, 0], [0, 0]], wild, split, [[3, 4], [0, 0]], large, table, table)
    for row, cells in [(2, table), (4, large), (5, table), (6, table)]:
        assert fitted.log_likelihood[row] == pytest.approx(
            fit(name, cells).log_likelihood[0], abs=1e-7
        )
        assert fitted.errors(area)[row] == pytest.approx(fit(name, cells).errors(area)[0], rel=1e-3)
    assert list(fitted.status[[0, 3]]) == ["undetermined"] * 2
    assert codes(fitted, 3) == ["degenerate-fit"]


@pytest.mark.parametrize("name", ["binormal", "proper"])
def test_warm_starts_end_where_fresh_ones_do(name):
    rng = np.random.default_rng(6)
    counts = batch(*map(random_table, range(60)))
    rows = np.arange(60).repeat(5)
    drawn = [[rng.multinomial(row.sum(), row / row.sum()) for row in counts.cells[i]] for i in rows]
    replicates = Counts(np.array(drawn, float))
    warm = model(name).fit(replicates, (model(name).fit(counts), rows))
    fresh = model(name).fit(replicates)
    np.testing.assert_array_equal(warm.status, fresh.status)
    np.testing.assert_allclose(warm.log_likelihood, fresh.log_likelihood, rtol=0, atol=1e-6)


def test_exploring_a_merged_table_first_loses_nothing(monkeypatch):
    rng = np.random.default_rng(7)
    shapes = [(0.1, 1), (1, 1.4), (1, 3), (2, 0.6), (-0.3, 1.5)]
    cells = [continuous(rng.normal(size=2000), rng.normal(*shape, 2000)) for shape in shapes]
    quick = fit("proper", *cells)
    monkeypatch.setattr(search, "LARGE", 10**9)
    assert quick.log_likelihood == pytest.approx(fit("proper", *cells).log_likelihood, abs=1e-6)


@pytest.mark.parametrize("name", ["binormal", "proper"])
def test_many_cases_that_hardly_overlap_or_hardly_differ(name):
    x, y = np.random.default_rng(9).normal(size=(2, 200_000))
    fitted = fit(name, continuous(x, y + 6), continuous(x[:20_000], y[:20_000] + 0.02))
    assert set(fitted.status) <= {"ok", "boundary"}
    missed = np.abs(fitted.curves.auc() - ndtr(np.array([6, 0.02]) / np.sqrt(2)))
    assert (missed < 3 * fitted.errors(area)).all()


def test_one_step_deletions_on_the_boundary_balance_and_give_the_full_error():
    rng = np.random.default_rng(0)
    cells = continuous(rng.normal(size=300), rng.normal(1, 2.5, 300))
    fitted = fit("proper", cells)
    changes = (fitted.without_one(0).auc() - fitted.curves.auc())[cells.ravel() > 0]
    assert fitted.status[0] == "boundary"
    assert changes.sum() == pytest.approx(0, abs=1e-9)
    assert np.linalg.norm(changes) == pytest.approx(fitted.errors(area)[0], rel=0.06)


@pytest.mark.parametrize("name", ROC_MODELS)
def test_one_step_deletions_match_refits(name):
    cells = continuous(*latent(name, 300, np.random.default_rng(8)))
    fitted = fit(name, cells)
    some = np.flatnonzero(cells)[::20]
    less = cells.ravel() - np.eye(cells.size)[some]
    refits = model(name).fit(Counts(less.reshape(-1, *cells.shape)), (fitted, 0 * some))

    def nested(curves):
        return curves.area(curves.fpf(np.array([[0.8]])))[:, 0] - curves.auc() / 2

    for statistic in (area, nested, lambda curves: curves.tpf(FPF[:, 2:3])[:, 0]):
        exact = statistic(refits.curves) - statistic(fitted.curves)
        linear = statistic(fitted.without_one(0))[some] - statistic(fitted.curves)
        assert np.abs(linear - exact).mean() < 0.06 * np.abs(exact).mean()


@pytest.mark.parametrize(
    ("cells", "auc", "heights"),
    [
        ([[5, 3, 2], [1, 0, 9]], 0.9, [0.9, 0.9, 0.9, 0.9, 0.9, 1]),
        ([[8, 0, 2], [2, 5, 3]], 0.8, [0, 0, 0, 1, 1, 1]),
        ([[6, 4, 0], [0, 3, 7]], 1, [1] * 6),
        ([[6, 0], [0, 7]], 1, [1] * 6),
        ([[0, 6], [7, 0]], 0, [0, 0, 0, 0, 0, 1]),
    ],
)
def test_degenerate_tables_give_their_limit(cells, auc, heights):
    fitted = fit("binormal", cells)
    assert fitted.status[0] == "degenerate"
    assert fitted.curves.auc()[0] == pytest.approx(auc)
    assert fitted.curves.area(FPF)[0, -1] == pytest.approx(auc)
    assert fitted.curves.tpf(FPF)[0] == pytest.approx(heights)
    assert np.isnan(fitted.errors(area)[0])
    assert codes(fitted) == ["degenerate-fit"]
    assert (fit("proper", cells).status[0] == "degenerate") == (auc == 1)


@pytest.mark.parametrize("name", ROC_MODELS)
@pytest.mark.parametrize("cells", [[[8, 2], [3, 7]], [[5], [5]], [[9, 0, 0], [2, 3, 4]]])
def test_one_operating_point_is_undetermined(name, cells):
    fitted = fit(name, cells)
    assert fitted.status[0] == "undetermined"
    assert np.isnan(fitted.curves.tpf(FPF)).all()
    assert all(np.isnan(column).all() for column in fitted.columns().values())


@pytest.mark.parametrize("name", ROC_MODELS[1:])
def test_ratings_below_chance_give_a_concave_model_the_chance_line(name):
    fitted = fit(name, HANLEY[::-1])
    assert fitted.status[0] == "boundary"
    assert fitted.curves.tpf(FPF) == pytest.approx(FPF, abs=1e-8)
    assert "chance line" in fitted.remarks(0)[0].message
    assert fit("binormal", HANLEY[::-1]).curves.auc()[0] == pytest.approx(1 - 0.911331, abs=1e-5)


def test_only_degenerate_tables_are_filled():
    fitted = fit("binormal", [[5, 3, 2], [1, 0, 9]], [[5, 3, 2, 0], [1, 2, 3, 9]], fill_empty=0.1)
    plain = fit("binormal", [[5, 3, 2], [1, 0.1, 9]], [[5, 3, 2, 0], [1, 2, 3, 9]])
    assert fitted.parameters == pytest.approx(plain.parameters)
    assert "filled-cells" in codes(fitted, 0)
    assert "filled-cells" not in codes(fitted, 1)


def test_a_visible_hook_is_remarked_on():
    fitted = fit(
        "binormal", [[10, 30, 40, 15, 5], [22, 10, 12, 11, 45]], [[60, 25, 15], [15, 25, 60]]
    )
    a, b = fitted.parameters[0]
    crossing = ndtr(a / (1 - b))
    assert a + b * ndtri(crossing) == pytest.approx(ndtri(crossing))
    assert f"above FPF {crossing:.3g}" in fitted.remarks(0)[0].message
    assert codes(fitted, 1) == []
