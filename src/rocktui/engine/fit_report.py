"""The `fits` table, and the notes that go with it."""

from typing import TYPE_CHECKING

import numpy as np

from rocktui.engine.result import Note, Table

if TYPE_CHECKING:
    from rocktui.engine.estimator import CurveEstimator


def fits_table(estimator: "CurveEstimator") -> Table:
    fit = estimator.fit
    kind = {} if estimator.view.kind == "ROC" else {"kind": estimator.view.kind}
    columns = {
        "status": fit.status,
        "categories": np.count_nonzero(fit.counts.cells.any(axis=1), axis=1),
        "log_likelihood": fit.log_likelihood,
    } | fit.columns()
    if not estimator.independent:
        # These rest on the likelihood's being the true one; the indices have errors of their own.
        columns |= {
            name: columns[name] * np.nan for name in columns if name.startswith(("se_", "chi2"))
        }
    return Table.of(**estimator.design.layout.keys(), **kind, **columns)


def fit_notes(estimator: "CurveEstimator") -> list[Note]:
    notes = []
    if not estimator.independent:
        message = (
            "The fitted observations are clustered or weighted, so the parameters have no standard "
            "errors and the fit no test. The errors of the indices allow for it."
        )
        notes.append(Note("no-test", message))
    for curve, sample in enumerate(estimator.samples):
        for code, message in estimator.fit.remarks(curve):
            if code == "degenerate-fit" and sample.rows == 2:
                message += f" The empirical area is {sample.auc:.4f}."
            notes.append(Note(code, f"{estimator.design.layout.name(curve)}: {message}"))
    return notes
