"""CPU time of drawing charts and writing exports, on simulated studies."""

import time
from dataclasses import replace

import numpy as np

import rocktui
from rocktui.engine.cutoffs import cutoffs
from rocktui.report.chart import Cursor
from rocktui.report.charts import chart_named
from rocktui.report.figure import render
from rocktui.report.machine import as_json, delimited
from rocktui.report.options import Drawing
from rocktui.report.terminal import draw


def timed(name, work, repeats=1):
    times = []
    for repeat in range(repeats):
        start = time.process_time()
        value = work(repeat)
        times.append(time.process_time() - start)
    print(f"{name:56}{1e3 * min(times):9.1f} ms")
    return value


def study(*shape):
    rng = np.random.default_rng(1)
    truth = rng.integers(0, 2, shape[0])
    return rocktui.Study.from_arrays(truth, rng.normal(size=shape) + truth[:, None, None])


def charts(label, result, name, bands="none"):
    print(label)
    chart = timed("  build the chart", lambda _: chart_named(result, name, Drawing(bands=bands)))
    timed("  draw at 140x45", lambda _: draw(chart, 140, 45))
    timed("  zoom", lambda k: draw(chart.zoomed((0, 0.9 - k / 50), None), 140, 45), 5)
    timed(
        "  move the cursor", lambda k: draw(replace(chart, cursor=Cursor(k / 9, 0.5)), 140, 45), 5
    )
    timed("  save as PDF", lambda _: render(chart, "pdf"))


large = study(10**6, 2, 1)
charts(
    "2 empirical curves of a million cases, with bands", rocktui.analyze(large), "roc", "vertical"
)
charts("2 fitted curves and their points", rocktui.analyze(large, model="binormal"), "roc")
panel = rocktui.analyze(study(2000, 2, 50))
charts("the means of 50 readers", panel, "roc")
charts("100 readers' curves", panel, "roc-readers")
report = cutoffs(study(10**6, 1, 1), replicates=0)
print(f"{report.tables['cutoffs'].size:,} cutoffs by {len(report.tables['cutoffs'])} columns")
timed("  as JSON", lambda _: sum(map(len, as_json(report, report.tables))))
timed("  as CSV", lambda _: sum(map(len, delimited(report.tables, ","))))
