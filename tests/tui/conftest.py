import numpy as np
import pytest


def _rated(counts):
    return [rating for rating, count in enumerate(counts, 1) for _ in range(count)]


@pytest.fixture
def files(tmp_path, monkeypatch):
    """Small simulated studies in the working folder, so that no screen shows a path."""
    monkeypatch.chdir(tmp_path)
    negatives, positives = _rated([30, 19, 8, 2, 1]), _rated([5, 6, 5, 12, 22])
    lines = ["Five categories", "Large", *negatives, "*", *positives, "*"]
    (tmp_path / "one.labroc").write_text("\n".join(map(str, lines)) + "\n")

    # RandomState's stream is frozen across NumPy's versions.
    random = np.random.RandomState(4)
    truth = np.arange(60) % 2
    shared = random.normal(size=60)
    rows = ["reader,treatment,case,truth,rating"]
    for treatment, shift in [("film", 1.1), ("digital", 1.7)]:
        for reader in ["Ann", "Bo", "Cy"]:
            latent = 0.7 * shared + 0.7 * random.normal(size=60) + shift * truth
            ratings = np.digitize(latent, [-0.3, 0.5, 1.2, 1.9]) + 1
            rows += [f"{reader},{treatment},{i},{truth[i]},{ratings[i]}" for i in range(60)]
    (tmp_path / "readers.csv").write_text("\n".join(rows) + "\n")

    rows = ["id,state,sex,T4,TSH,grade"]
    for i, ill in enumerate(truth[:40]):
        t4, tsh = 7 - 2 * ill + shared[i], 2 + 1.5 * ill + random.normal()
        grade = ["low", "unsure, really", "high"][min(ill + (i % 5 < 2), 2)]
        rows.append(f'P{i},{["well", "ill"][ill]},{"FM"[i % 3 == 0]},{t4:.2f},{tsh:.2f},"{grade}"')
    (tmp_path / "clinic.csv").write_text("\n".join(rows) + "\n")
    return tmp_path
