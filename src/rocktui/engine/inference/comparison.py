"""All the inference on one index, for one reader or several, as named tables."""

from dataclasses import dataclass, field, replace

import numpy as np

from rocktui.engine.arrays import Floats, Ints
from rocktui.engine.covariance.method import Spread
from rocktui.engine.design import Layout
from rocktui.engine.errors import listing
from rocktui.engine.indices import Index
from rocktui.engine.inference import anova, readers
from rocktui.engine.inference.contrasts import combined, contrasts, differences, with_decisions
from rocktui.engine.inference.intervals import bounded
from rocktui.engine.inference.pool import Part, Pool, Weights
from rocktui.engine.result import Note, Table
from rocktui.engine.settings import Settings
from rocktui.engine.study import positions

_UNEQUAL = 1.25


@dataclass
class Comparison:
    index: Index
    layout: Layout
    spread: Spread
    sizes: Floats
    """(2, curves) independent negatives and positives; NaN where they are not known."""
    case_df: Floats
    """(curves,) infinite for the tests as published."""
    settings: Settings
    empirical: bool = False
    steps: Floats | None = None
    """(curves,) as `Pool.steps`."""
    pool: Pool | None = None
    """The treatment means, from a method that has its own way with readers."""
    tables: dict[str, Table] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)

    def run(self) -> None:
        if len(self.layout.readers) > 1:
            self._of_readers() if self.settings.standalone is None else self._of_standalone()
        elif len(self.layout) > 1:
            curves, names = np.arange(len(self.layout)), self.layout.treatments
            other = self.spread.tested
            tested = self._over_cases(curves, names, other) if other else None
            self._compare(self._over_cases(curves, names, self.spread), tested)

    def _over_cases(self, curves: Ints, names: tuple[str, ...], spread: Spread) -> Pool:
        matrix = spread.covariance[np.ix_(curves, curves)]
        separate = not np.nan_to_num(matrix[np.triu_indices(len(curves), 1)]).any()
        parts = (Part(matrix, self.case_df[curves], separate),)
        steps = None if self.steps is None else self.steps[curves]
        return Pool(names, spread.estimates[curves], parts, steps=steps)

    def _compare(self, pool: Pool, tested: Pool | None = None) -> None:
        index, settings = self.index, self.settings
        self.tables["differences"] = differences(pool, index, settings, tested)
        self.tables["tests"] = Table.of(name="equal", index=index.text, **(tested or pool).equal())
        if settings.contrasts:
            self.tables["contrasts"] = contrasts(pool, index, settings)

    def _pool(self, layout: Layout, estimates: Floats, covariance: Floats) -> Pool:
        settings = self.settings
        pool = readers.reader_pool(layout, estimates, covariance, settings.fixed)
        df, first = np.full(len(pool.names), self.case_df.min()), pool.parts[0]
        if settings.fixed == "readers":
            if settings.mrmc == "dbm" and self.spread.deletions is not None:
                # DBM's error term is the treatment-by-case mean square, which is not truncated.
                df[:] = self.spread.deletions.shape[1] - 1
                return replace(pool, parts=(Part(first.matrix + pool.parts[1].matrix, df),))
            first = first._replace(df=df)
        return replace(
            pool,
            parts=(first, *(part._replace(df=df) for part in pool.parts[1:])),
            cautious=settings.interval == "auto" and settings.fixed == "neither",
        )

    def _of_readers(self) -> None:
        layout, spread, settings, index = self.layout, self.spread, self.settings, self.index
        pool = self.pool or self._pool(layout, spread.estimates, spread.covariance)
        self._means(pool)
        if len(pool.names) > 1:
            if readers.balanced(layout) and not self.pool:
                pool = self._pooled(pool, np.arange(len(layout)))
            self._compare(pool)
            self._note_truncation(pool, Weights.pairs(len(pool.names)), "differences")
            if settings.fixed == "readers":
                self._within_readers()
        if settings.fixed != "cases":
            self._between_readers()
        if readers.balanced(layout) and len(layout) > len(layout.treatments):
            squares = anova.anova(layout, spread.estimates)
            values = anova.components(layout, squares, spread.covariance)
            self.tables["components"] = Table.of(
                name=values["name"], index=index.text, value=values["value"]
            )
            if settings.mrmc == "dbm" and spread.deletions is not None:
                cube = anova.grid(layout, anova.pseudovalues(spread.estimates, spread.deletions))
                squares = anova.mean_squares(cube, ("treatment", "reader", "case"))
            self.tables["anova"] = Table.of(index=index.text, **squares)

    def _pooled(self, pool: Pool, curves: Ints) -> Pool:
        """With one error term, if the treatments have about as many cases as each other."""
        treatment = np.unique(self.layout.treatment[curves], return_inverse=True)[1]
        noise = np.bincount(treatment, (1 / self.sizes[:, curves]).sum(axis=0))
        defined = all(np.isfinite(part.matrix).all() for part in pool.parts)
        return pool.pooling() if defined and not noise.max() > _UNEQUAL * noise.min() else pool

    def _means(self, pool: Pool) -> None:
        each = Weights.each(len(pool.names))
        estimate, se, df = pool.combine(each)
        sizes = np.array(
            [self.sizes[:, self.layout.treatment == t].min(axis=1) for t in each.terms]
        )
        if self.settings.fixed == "cases":
            sizes = sizes * np.nan
        self.tables["means"] = Table.of(
            treatment=pool.names,
            index=self.index.text,
            estimate=estimate,
            se=se,
            df=np.where(np.isinf(df), np.nan, df),
            **bounded(
                self.index, estimate, se, df, sizes.T, self.settings, empirical=self.empirical
            ),
        )
        self._note_truncation(pool, each, "means")

    def _note_truncation(self, pool: Pool, weights: Weights, of: str) -> None:
        if any(p.truncated and (weights.quadratic(p.matrix) < 0).any() for p in pool.parts):
            term = "cov2" if of == "means" else "cov2 − cov3"
            self.notes.append(
                Note(
                    "truncated",
                    f"For {self.index.text}, the covariance between readers ({term}) came out "
                    f"negative, and counts as zero in the errors of the {of}.",
                )
            )

    def _within_readers(self) -> None:
        layout, tables = self.layout, []
        for number, name in enumerate(layout.readers):
            curves = np.flatnonzero(layout.reader == number)
            if len(curves) > 1:
                pool = self._over_cases(curves, layout.take(curves).treatments, self.spread)
                if self.settings.interval != "auto":
                    pool = self._pooled(pool, curves)
                tables.append(Table.of(reader=name, **differences(pool, self.index, self.settings)))
        if tables:
            self.tables["reader_differences"] = Table.join(tables)

    def _between_readers(self) -> None:
        """These very readers against each other, on the variation of cases alone."""
        layout, rows = self.layout, []
        for number, name in enumerate(layout.treatments):
            curves = np.flatnonzero(layout.treatment == number)
            if len(curves) > 1:
                pool = self._over_cases(curves, layout.take(curves).readers, self.spread)
                rows.append({"treatment": name, "index": self.index.text, **pool.equal()})
                if len(layout.treatments) == 1 and self.settings.contrasts:
                    self.tables["contrasts"] = contrasts(pool, self.index, self.settings)
        if rows:
            self.tables["reader_tests"] = Table.from_rows(rows)

    def _of_standalone(self) -> None:
        layout, spread, settings = self.layout, self.spread, self.settings
        assert settings.standalone is not None
        reader = positions([settings.standalone], layout.readers, "reader", "standalone")[0]
        others = np.flatnonzero(layout.reader != reader)
        rest = Spread(spread.estimates[others], spread.covariance[np.ix_(others, others)])
        panel = replace(self, layout=layout.take(others), spread=rest, sizes=self.sizes[:, others])
        panel._means(panel._pool(panel.layout, rest.estimates, rest.covariance))
        paired, matrix = readers.against_standalone(layout, reader)
        if absent := [name for name in panel.layout.treatments if name not in paired.treatments]:
            message = f"The standalone reader has no curve to compare under {listing(absent)}."
            self.notes.append(Note("no-comparisons", message))
        if not len(paired):
            return
        lacking = np.where(abs(matrix) @ np.isnan(spread.covariance.diagonal()) > 0, np.nan, 0)
        covariance = matrix @ np.nan_to_num(spread.covariance) @ matrix.T + np.diag(lacking)
        pool = self._pool(paired, Weights.rows(matrix).linear(spread.estimates), covariance)
        columns = combined(pool, Weights.each(len(pool.names)), settings)
        self.tables["differences"] = Table.of(
            treatment=pool.names,
            first=layout.readers[reader],
            second="readers",
            index=self.index.text,
            **with_decisions(columns, self.index, settings),
        )
