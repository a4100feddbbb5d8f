"""Compare two tests on simulated cases, using the engine alone."""

import numpy as np

import rocktui

rng = np.random.default_rng(1)
truth = np.repeat([0, 1], [120, 80])
case = rng.normal(size=truth.size)
study = rocktui.Study.from_arrays(
    truth,
    {
        "old": case + rng.normal(size=truth.size) + 1.4 * truth,
        "new": case + rng.normal(size=truth.size) + 2.2 * truth,
    },
)

result = rocktui.analyze(study, model="binormal", indices=["auc", "tpf-at-fpf:0.1"])
for row in result.tables["estimates"].rows():
    print("{treatment} {index}: {estimate:.3f} ({lower:.3f} to {upper:.3f})".format(**row))
for row in result.tables["differences"].rows():
    print("{first} - {second}, {index}: {estimate:.3f}, p = {p:.4f}".format(**row))
for note in result.notes:
    print(note.message)
