"""The cutoff report: its tables, from a study and settings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from rocktui.engine.arrays import Ints, Progress, silent
from rocktui.engine.covariates.subgroups import subgroup_names
from rocktui.engine.cutoffs.bootstrap import optimism
from rocktui.engine.cutoffs.choices import Choice, Chosen, check, choices, sweeps
from rocktui.engine.cutoffs.criteria import cost_ranges
from rocktui.engine.cutoffs.limits import limits
from rocktui.engine.cutoffs.measures import PROBABILITIES, average_precision, measures
from rocktui.engine.cutoffs.notes import about_listing, methods, notes
from rocktui.engine.cutoffs.paired import comparisons
from rocktui.engine.cutoffs.settings import CutoffSettings
from rocktui.engine.cutoffs.sweep import Sweep
from rocktui.engine.result import Result, Table
from rocktui.engine.study import Study

_CHUNK = 32_768
PERCENTS = {
    name + end for name in PROBABILITIES for end in ("", "_lower", "_upper", "_corrected")
} | {"pretest", "first_value", "second_value", "estimate", "lower", "upper"}


@dataclass(frozen=True)
class CutoffReport(Result):
    settings: CutoffSettings
    chosen: Chosen = field(default=(), repr=False)
    """Each curve with the cutoffs singled out on it, for charts."""

    def best_row(self, curve: int, criterion: str, row: int) -> dict[str, Any]:
        """The row of `best` for a row of a curve's sweep. It is counted to, as ties may be many."""
        found = self.chosen[curve][1]
        place = [choice.name for choice in found].index(criterion)
        before = [choice for _, each in self.chosen[:curve] for choice in each] + found[:place]
        at = sum(choice.rows.size for choice in before) + (found[place].rows == row).argmax()
        return next(self.tables["best"].take(slice(at, at + 1)).rows())

    def digest(self) -> Result:
        """The part that is worth printing."""
        from rocktui.engine.cutoffs.digest import digest

        return digest(self)


def cutoffs(
    study: Study,
    settings: CutoffSettings | None = None,
    *,
    progress: Progress = silent,
    **keywords: Any,
) -> CutoffReport:
    """Sensitivity, specificity and their kin at every cutoff, and the best cutoffs.

    Keywords are the fields of `CutoffSettings`. The tables are `summary`, `best`, `costs` and
    `cutoffs`, with `paired` and `subgroups` where they apply. Raising from `progress` cancels.
    """
    settings = CutoffSettings.of(settings, **keywords)
    report = overview(study, settings, progress)
    table = every_cutoff([sweep for sweep, _ in report.chosen], settings, progress)
    return replace(
        report,
        tables={**report.tables, "cutoffs": in_units(table, settings)},
        notes=[*report.notes, *about_listing(table.size, report.chosen)],
    )


def overview(study: Study, settings: CutoffSettings, progress: Progress = silent) -> CutoffReport:
    """The report without its one long table."""
    check(study, settings)
    chosen = [(sweep, choices(study, sweep, settings)) for sweep in sweeps(study, progress)]
    picks = [(sweep, choice) for sweep, found in chosen for choice in found if choice.rows.size]

    def share(place: int) -> Progress:
        return lambda stage, done: progress(stage, (place + done) / len(picks))

    tables = {
        "summary": Table.from_rows(_summary(study, sweep, settings) for sweep, _ in chosen),
        "best": Table.join(best(*pick, settings, share(i)) for i, pick in enumerate(picks)),
        "paired": Table.from_rows(comparisons(study, chosen, settings, progress)),
        "subgroups": Table.join(_subgroups(study, picks, settings, progress)),
        "costs": Table.join(_costs(sweep, settings) for sweep, _ in chosen),
    }
    tables = {name: in_units(table, settings) for name, table in tables.items() if table.size}
    return CutoffReport(
        tables,
        [*study.source.notes, *notes(study, chosen, settings, tables)],
        settings,
        "cutoffs",
        study,
        methods=methods(chosen, settings, tables),
        chosen=chosen,
    )


def in_units(table: Table, settings: CutoffSettings) -> Table:
    """The table, changed in place to percents if the settings ask for them."""
    if settings.percent:
        for name in PERCENTS & table.keys():
            table[name] = 100 * table[name]
    return table


def at_rows(sweep: Sweep, rows: Ints, settings: CutoffSettings) -> Table:
    """Rows of the `cutoffs` table without their keys, as fractions."""
    placed = Table.of(rule=sweep.rule, cutoff=sweep.cutoffs(rows, settings.midpoints))
    return Table(placed | measures(sweep, rows, settings))


def every_cutoff(curves: Sequence[Sweep], settings: CutoffSettings, progress: Progress) -> Table:
    """Filled a chunk at a time, so that the working memory stays small beside the table."""
    listed = [sweep.spread(settings.rows or sweep.size) for sweep in curves]
    counts = [rows.size for rows in listed]
    table = Table(
        (key, np.repeat([sweep.keys[key] for sweep in curves], counts)) for key in curves[0].keys
    )
    done = 0
    for sweep, rows in zip(curves, listed, strict=True):
        for start in range(0, rows.size, _CHUNK):
            progress("Cutoffs", done / table.size)
            part = at_rows(sweep, rows[start : start + _CHUNK], settings)
            for name, column in part.items():
                if name not in table:
                    table[name] = np.empty(table.size, column.dtype)
                table[name][done : done + part.size] = column
            done += part.size
    return table


def best(sweep: Sweep, choice: Choice, settings: CutoffSettings, progress: Progress) -> Table:
    """One criterion's rows of the `best` table, as fractions. Tied rows share an interval."""
    found = measures(sweep, choice.rows, settings, full=True)
    lower = upper = flattered = relieved = np.nan
    if choice.criterion and choice.picked:
        lower, upper = limits(sweep, choice.rows, choice.criterion.test, settings.level)
        if settings.replicates != 0:
            flattered, relieved = optimism(sweep, choice.criterion, settings, progress)
    return Table.of(
        **sweep.keys,
        criterion=choice.name,
        rule=sweep.rule,
        cutoff=choice.cutoffs,
        cutoff_lower=lower,
        cutoff_upper=upper,
        chosen="from the data" if choice.picked else "beforehand",
        **found,
        sensitivity_corrected=np.clip(found["sensitivity"] - flattered, 0, 1),
        specificity_corrected=np.clip(found["specificity"] - relieved, 0, 1),
    )


def _summary(study: Study, sweep: Sweep, settings: CutoffSettings) -> dict[str, Any]:
    return sweep.keys | {
        "rule": sweep.rule,
        "negatives": sweep.negatives,
        "positives": sweep.positives,
        "unread": int((~np.isnan(study.truth)).sum()) - sweep.negatives - sweep.positives,
        "cutoffs": sweep.size,
        "pretest": settings.pretest or sweep.prevalence,
        "auc": sweep.auc,
        "average_precision": average_precision(sweep, settings.pretest),
    }


def _costs(sweep: Sweep, settings: CutoffSettings) -> Table:
    rows, ratios = cost_ranges(sweep, settings.pretest)
    nobody = rows == sweep.size
    cutoff = sweep.cutoffs(rows - nobody, settings.midpoints)
    return Table.of(
        **sweep.keys,
        rule=np.where(nobody, sweep.rule[0], sweep.rule),
        cutoff=np.where(nobody, sweep.cutoffs(-1), cutoff),
        cost_ratio_from=ratios[:-1],
        cost_ratio_to=ratios[1:],
        sensitivity=sweep.tp[rows] / sweep.positives,
        specificity=1 - sweep.fp[rows] / sweep.negatives,
    )


def _subgroups(
    study: Study, picks: list[tuple[Sweep, Choice]], settings: CutoffSettings, progress: Progress
) -> Iterator[Table]:
    """What each cutoff of `best` achieves within each subgroup."""
    names = subgroup_names(study).tolist()
    for place, name in enumerate(names):
        progress("Subgroups", place / len(names))
        among, last = study.subgroups == name, None
        for sweep, choice in picks:
            if sweep is not last:
                last, part = sweep, Sweep.of(study, *sweep.place, among)
            rows = np.searchsorted(part.values, sweep.sign * choice.cutoffs)
            yield Table.of(
                **sweep.keys,
                subgroup=name,
                criterion=choice.name,
                rule=sweep.rule,
                cutoff=choice.cutoffs,
                **measures(part, rows, settings),
            )
