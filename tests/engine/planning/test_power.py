import os
import subprocess
import sys
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from scipy.stats import binomtest

from rocktui.engine.analysis import analyze
from rocktui.engine.errors import InputError
from rocktui.engine.planning import power
from rocktui.engine.planning.scenario import Scenario
from rocktui.engine.planning.simulate import draw
from rocktui.engine.planning.size import size
from rocktui.engine.planning.trials import stream
from rocktui.engine.planning.workers import Workers
from rocktui.engine.study import Study

STUDY = {"aucs": [0.85, 0.7], "negatives": 20, "positives": 20}
# With a bootstrap, the analysis too must be seeded by the trial.
PLAN = STUDY | {"trials": 24, "scales": [1, 2], "uncertainty": "bootstrap", "replicates": 20}


def table(**options):
    return size("simulated", **{"workers": 1} | options).tables["size"]


def assert_same(first, second):
    assert list(first.rows()) == list(second.rows())


def test_power_is_the_share_of_analyses_that_reject():
    studies = (draw(Scenario(**STUDY), stream(7, trial)) for trial in range(60))
    seen = [next(analyze(study, margin=0.02).tables["differences"].rows()) for study in studies]
    found = table(trials=60, seed=7, margin=0.02, alpha=0.1, **STUDY)
    (differs,) = found.where(test="1 − 2 differs").rows()
    rejected = sum(each["p"] < 0.1 for each in seen)
    assert 0 < differs["power"] == rejected / 60 < 1
    interval = binomtest(rejected, 60).proportion_ci(method="wilson")
    assert (differs["lower"], differs["upper"]) == pytest.approx(interval)
    assert differs["mean_estimate"] == pytest.approx(np.mean([each["estimate"] for each in seen]))
    noninferior = np.mean([each["p_noninferior"] < 0.05 for each in seen])
    assert found.where(test="1 − 2 non-inferior")["power"][0] == noninferior


def test_simulated_power_agrees_with_the_formula():
    (plan,) = size("auc", auc=0.85, versus=0.75).tables["size"].rows()
    sizes = {name: plan[name] for name in ("negatives", "positives")}
    found = table(aucs=[0.85, 0.75], trials=1000, **sizes)
    assert found["power"][0] == pytest.approx(plan["power"], abs=0.03)


def test_a_plan_for_two_sensitivities_allows_for_the_width_of_their_bootstrap():
    # An AUC of 0.8176 puts the sensitivity at 0.5 where the FPF is 0.1.
    planned = size("sensitivity", sensitivity=0.5, versus=0.5, positives=100, width=0.3)
    sizes = {"aucs": [0.8176] * 2, "negatives": 100, "positives": 100}
    found = table(indices="tpf-at-fpf:0.1", replicates=100, trials=150, **sizes)
    assert 1 < planned.tables["size"]["width"][0] / found["mean_width"][0] < 1.1


def test_the_result_is_the_same_for_any_workers_or_executor():
    alone = table(**PLAN)
    assert list(alone["cases"]) == [40] * 3 + [80] * 3
    assert_same(alone, table(**PLAN, workers=3))
    with ThreadPoolExecutor(2) as threads:
        assert_same(alone, table(**PLAN, executor=threads))
        assert threads.submit(int, "1").result() == 1  # The caller's executor stays open.


def test_a_dask_cluster_can_run_the_trials():
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        distributed.Client(cluster) as client,
    ):
        found = table(**PLAN, workers=None, executor=client.get_executor())
        done = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert sum(done.values()) > 0
    assert_same(table(**PLAN), found)


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "plan.py"
    script.write_text(
        "from rocktui.engine.planning.size import size\nprint('started')\n"
        f"print(size('simulated', workers=2, **{PLAN}).tables['size']['power'].tolist())\n"
    )
    run = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert (run.stdout, run.stderr) == (f"started\n{table(**PLAN)['power'].tolist()}\n", "")


def test_raising_from_progress_cancels_and_leaves_no_process(monkeypatch):
    pools, seen = [], []
    monkeypatch.setattr(power, "Workers", lambda count: pools.append(Workers(count)) or pools[0])

    def progress(stage, done):
        seen.append(done)
        if done > 1e-4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        table(trials=100_000, workers=2, progress=progress)
    assert seen == sorted(seen)
    assert [process.returncode is None for process in pools[0].processes] == [False, False]


def test_a_worker_passes_on_errors_and_its_own_death():
    with Workers(1) as pool:
        with pytest.raises(ValueError, match="invalid literal"):
            pool.submit(int, "x").result()
        with pytest.raises(BrokenExecutor):
            pool.submit(os._exit, 1).result()


def test_failed_trials_are_counted_as_not_rejecting():
    options = {"aucs": 0.99, "positives": 3, "negatives": 30, "unread": 0.6}
    studies = [draw(Scenario(**options), stream(1, trial)) for trial in range(50)]
    read = np.array([study.read[0, 0, 30:].sum() for study in studies])
    result = size("simulated", trials=50, workers=1, **options)
    (found,) = result.tables["size"].rows()
    assert 0 < (read == 0).sum() <= found["failed"] <= (read < 2).sum()
    assert found["power"] <= 1 - found["failed"] / 50
    assert f"{(read == 0).sum()} times: No positive case" in result.notes[0].message


def test_reader_studies_test_their_means_against_a_null_value():
    found = table(aucs=[0.9, 0.9, 0.6], reader_count=4, null=0.6, trials=20)
    power = dict(zip(found["test"], found["power"], strict=True))
    assert power["1 against 0.6"] > 0.8 > 0.3 > power["3 against 0.6"]
    assert power["test: equal"] > 0.8 > 0.3 > power["1 − 2 differs"]


def test_a_generator_can_make_any_kind_of_study():
    def generator(random):
        truth = random.integers(0, 3, 60)
        return Study.from_arrays(truth, truth + random.normal(size=60), truth_scale="ordinal")

    found = table(generator=generator, trials=12, null=0.5)
    assert found["power"][0] == 1
    assert_same(found, table(generator=generator, trials=12, null=0.5, workers=2))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"indices": "wafroc"}, "free-response"),
        ({"uncertainty": "none"}, "no test"),
        ({"trials": 10**9}, "--trials"),
        ({"negatives": 10**6, "scales": 100}, "--negatives"),
    ],
)
def test_what_cannot_be_simulated_is_refused(options, words):
    with pytest.raises(InputError, match=words):
        table(**{"trials": 20} | options)
