from itertools import combinations, permutations

import numpy as np
import pytest
from definitions import arrays, codes, errors_from, errors_of, jackknife_covariance, psi, study
from scipy import optimize, special

from rocktui import InputError, Study, analyze, auc


def estimate(subject, **settings):
    return analyze(subject, uncertainty="none", **settings).tables["estimates"]["estimate"]


def graded(seed, cases=40):
    rng = np.random.default_rng(seed)
    truth = rng.integers(0, 4, cases)
    return truth, np.round(truth[:, None] + rng.normal(size=(cases, 2)))


def test_continuous_truth():
    truth, ratings = graded(1)
    subject = Study.from_arrays(truth, ratings, truth_scale="continuous")
    signs = np.sign(np.subtract.outer(truth, truth) * np.subtract.outer(*[ratings[:, 0]] * 2))
    assert estimate(subject)[0] == pytest.approx((signs[~np.eye(40, dtype=bool)].mean() + 1) / 2)
    assert errors_of(analyze(subject)) == pytest.approx(errors_from(jackknife_covariance(subject)))


@pytest.mark.parametrize("penalties", [None, "0.25,0.5,1"])
def test_ordinal_truth(penalties):
    truth, ratings = graded(2)
    losses = [1, 1, 1] if penalties is None else [0.25, 0.5, 1]
    pairs = [
        losses[high - low - 1] * (1 - psi(ratings[truth == low, 0], ratings[truth == high, 0]))
        for low, high in combinations(range(4), 2)
    ]
    subject = Study.from_arrays(truth, ratings, truth_scale="ordinal")
    expected = 1 - sum(pair.sum() for pair in pairs) / sum(pair.size for pair in pairs)
    assert estimate(subject, penalties=penalties)[0] == pytest.approx(expected)


def test_two_ordered_classes_give_the_usual_area_and_error():
    truth, ratings = arrays(3, 40, (2,), step=1)
    ordinal = analyze(Study.from_arrays(truth, ratings, truth_scale="ordinal"))
    usual = analyze(Study.from_arrays(truth, ratings), uncertainty="jackknife")
    assert errors_of(ordinal) == pytest.approx(errors_of(usual))


def test_hand_and_till():
    rng = np.random.default_rng(4)
    truth = rng.choice(["b", "c", "a"], 45)
    scores = {name: rng.normal(truth == name) for name in "cab"}
    subject = Study.from_arrays(truth, scores, truth_scale="nominal")
    areas = [
        psi(scores[own][truth == other], scores[own][truth == own]).mean()
        for own, other in permutations("cab", 2)
    ]
    result = analyze(subject)
    assert result.tables["pairs"]["auc"] == pytest.approx(areas)
    assert result.tables["estimates"]["estimate"] == pytest.approx([np.mean(areas)])
    assert errors_of(result) == pytest.approx(errors_from(jackknife_covariance(subject)))


def partly_verified(seed, cases, step=None):
    truth, ratings = arrays(seed, cases, step=step)
    ratings = np.clip(ratings, -1, 2) if step else ratings
    verified = np.random.default_rng(seed + 1).random(cases) < special.expit(0.8 * ratings)
    return truth, ratings, verified


def weighted_area(truth, ratings, weights):
    low, high = weights[truth == 0], weights[truth == 1]
    return low @ psi(ratings[truth == 0], ratings[truth == 1]) @ high / (low.sum() * high.sum())


def test_unverified_cases_are_never_dropped_unasked():
    truth, ratings, verified = partly_verified(5, 200)
    subject = Study.from_arrays(np.where(verified, truth, np.nan), ratings)
    with pytest.raises(InputError, match="--unverified"):
        analyze(subject)
    dropped = analyze(subject, unverified="drop")
    assert dropped.tables["estimates"]["estimate"] == auc(truth[verified], ratings[verified])
    assert "unverified-dropped" in codes(dropped)


@pytest.mark.parametrize("step", [None, 1], ids=["logistic", "categories"])
def test_verification_weights(step):
    truth, ratings, verified = partly_verified(6, 300, step)
    if step:
        share = np.array([verified[ratings == value].mean() for value in ratings])
    else:
        x = np.column_stack([np.ones(300), ratings])
        share = special.expit(
            x @ optimize.fsolve(lambda b: (verified - special.expit(x @ b)) @ x, [0, 0])
        )
    subject = Study.from_arrays(np.where(verified, truth, np.nan), ratings)
    row = analyze(subject, unverified="correct", indices=["auc", "sensitivity:1"]).tables[
        "estimates"
    ]
    weights = verified / share
    sensitivity = np.average(ratings >= 1, weights=weights * truth)
    assert row["estimate"] == pytest.approx([weighted_area(truth, ratings, weights), sensitivity])
    assert row["naive"][0] == pytest.approx(auc(truth[verified], ratings[verified]))


def test_a_rating_that_was_never_verified_is_refused():
    subject = Study.from_arrays([np.nan, np.nan, 0, 1, 0, 1], [1, 1, 2, 2, 3, 3])
    with pytest.raises(InputError, match="no case was verified at the rating 1"):
        analyze(subject, unverified="correct")


def followed_up(seed, cases):
    rng = np.random.default_rng(seed)
    risk = rng.normal(size=cases)
    event, censor = rng.exponential(np.exp(-risk)), rng.exponential(2, cases)
    return event, censor, risk


def test_time_dependent_weights_with_tied_times():
    event, censor, risk = followed_up(7, 120)
    time, seen = np.ceil(4 * np.minimum(event, censor)) / 4, event <= censor

    def uncensored(before):
        earlier = np.unique(time[time < before])
        lost = [np.sum((time == t) & ~seen) for t in earlier]
        return np.prod([1 - n / (n + np.sum(time > t)) for n, t in zip(lost, earlier, strict=True)])

    table = analyze(Study.from_arrays(seen, risk, time=time), horizons=[0.5, 1]).tables["estimates"]
    for horizon, got in zip(table["horizon"], table["estimate"], strict=True):
        weights = np.where(time > horizon, 1, seen / np.array([uncensored(t) for t in time]))
        assert got == pytest.approx(weighted_area(time <= horizon, risk, weights))


def verification_trial(seed):
    truth, ratings, verified = partly_verified(2 * seed, 400)
    return Study.from_arrays(np.where(verified, truth, np.nan), ratings), {"unverified": "correct"}


def follow_up_trial(seed):
    event, censor, risk = followed_up(seed, 400)
    return Study.from_arrays(event <= censor, risk, time=np.minimum(event, censor)), {
        "horizons": [1]
    }


@pytest.mark.parametrize("trial", [verification_trial, follow_up_trial])
def test_weighting_recovers_the_full_area_with_an_honest_error(trial):
    event, _, risk = followed_up(0, 200_000)
    true = auc(event <= 1, risk) if trial is follow_up_trial else special.ndtr(0.7)
    values = np.ravel([estimate(subject, **options) for subject, options in map(trial, range(200))])
    errors = [
        errors_of(analyze(s, replicates=200, **options)) for s, options in map(trial, range(10))
    ]
    assert values.mean() == pytest.approx(true, abs=0.007)
    assert np.mean(errors) == pytest.approx(values.std(), rel=0.15)


def test_a_horizon_is_required_and_must_be_reachable():
    subject, _ = follow_up_trial(1)
    for options in [{}, {"horizons": [99]}, {"horizons": [0]}]:
        with pytest.raises(InputError, match="--horizon"):
            analyze(subject, **options)
    with pytest.raises(InputError, match="--time"):
        analyze(study(1), horizons=[1])


@pytest.mark.parametrize("scale", ["continuous", "ordinal"])
@pytest.mark.parametrize("clusters", [None, np.arange(40) // 8], ids=["cases", "clusters"])
def test_the_jackknife_is_exact_even_with_a_class_of_one(scale, clusters):
    truth, ratings = graded(8)
    truth[0] = 9
    subject = Study.from_arrays(truth, ratings, truth_scale=scale, clusters=clusters)
    assert errors_of(analyze(subject)) == pytest.approx(errors_from(jackknife_covariance(subject)))


def test_unnamed_scores_follow_numeric_classes_in_order_and_a_class_of_one_has_no_error():
    truth = np.append(np.arange(99) % 11, 11)
    result = analyze(Study.from_arrays(truth, np.eye(12)[truth], truth_scale="nominal"))
    assert result.tables["estimates"]["estimate"] == pytest.approx(1)
    assert np.isnan(result.tables["estimates"]["lower"]).all()
    assert "no-variance" in codes(result)


def test_verification_is_not_extrapolated_over_much_of_the_scale():
    truth, ratings, verified = partly_verified(9, 400)
    subject = Study.from_arrays(np.ma.array(truth, mask=~verified | (ratings < 0.5)), ratings)
    with pytest.raises(InputError, match="no case was verified outside"):
        analyze(subject, unverified="correct")


def test_rounding_in_the_weights_does_not_change_the_replicates():
    rng = np.random.default_rng(4)
    truth = np.arange(200) % 2
    ratings = rng.normal(truth)
    known = np.where(rng.random(200) < 0.7, truth, np.nan)
    errors = [
        analyze(Study.from_arrays(known, x), unverified="correct", replicates=50).tables[
            "estimates"
        ]["se"]
        for x in (ratings, 3 * ratings + 100)
    ]
    assert errors[0] == pytest.approx(errors[1], rel=1e-6)
