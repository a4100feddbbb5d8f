"""The model and the index of the architecture page need only their one line of registration."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from scipy.special import expit, logit

PAGE = Path(__file__).parents[2] / "docs/architecture.md"
SCRIPT = """
import sys, types
import numpy as np
from rocktui.engine.catalog import INDICES, MODELS, Entry

MODELS["bilogistic"] = Entry("Bilogistic", "", "added:Bilogistic", "semi-parametric")
INDICES["mean-tpf"] = Entry("Mean TPF", "", "added:mean_tpf", "", "LO:HI", "0.1:0.2")
module = sys.modules["rocktui.engine.added"] = types.ModuleType("added")
exec(sys.stdin.read(), vars(module))

import rocktui

rng, truth = np.random.default_rng(1), np.arange(4000) % 2
latent = rng.logistic(size=(4000, 2, 3))
ratings = np.where(truth[:, None, None], (latent + 2) / 0.8, latent).round()
study = rocktui.Study.from_arrays(truth, ratings)
result = rocktui.analyze(study, model="bilogistic", indices=["mean-tpf:0.1:0.2"])
rocktui.save(result, sys.argv[1])
fits, means = result.tables["fits"], result.tables["means"]
print(fits["a"].mean(), fits["b"].mean(), means["estimate"].mean(), means["se"].mean())
"""


def test_a_new_model_and_index_get_the_whole_pipeline(tmp_path):
    code = "".join(re.findall(r"^```python\n(.*?)^```", PAGE.read_text("utf-8"), re.M | re.S))
    report = tmp_path / "report.html"
    command = [sys.executable, "-c", SCRIPT, report]
    run = subprocess.run(command, input=code, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    a, b, estimate, se = map(float, run.stdout.split())
    assert (a, b) == pytest.approx((2, 0.8), abs=0.06)
    assert abs(estimate - expit(2 + 0.8 * logit([0.1, 0.2])).mean()) < 3 * se < 0.05
    assert "Bilogistic curves were fitted" in report.read_text("utf-8")
