import numpy as np
import pytest

import rocktui


def simulated(treatments, readers, cases=60):
    rng = np.random.default_rng(5)
    truth = np.arange(cases) % 5 < 2
    noise = rng.normal(size=(cases, 1, 1)) + rng.normal(size=(cases, len(treatments), readers))
    ratings = np.clip(np.round(0.7 * noise + 1.3 * truth[:, None, None] + 2), 1, 5)
    return rocktui.Study.from_arrays(truth, ratings, treatments=treatments)


@pytest.fixture(scope="session")
def paired():
    study = simulated(["CT", "MRI"], 1)
    return rocktui.analyze(study, model="binormal", indices=["auc", "pauc-fpf:0:0.2"], margin=0.1)


@pytest.fixture(scope="session")
def panel():
    return rocktui.analyze(simulated(["CT", "MRI"], 3), mrmc="dbm")


@pytest.fixture(scope="session")
def awkward():
    """Names that are formulas, markup, escapes or mathtext to one program or another."""
    names = ["=1+1", "<script>x</script>", "_$\\frac$ [b]|", 'a,"b"\t\x1b[2J']
    return rocktui.analyze(simulated(names, 1))
