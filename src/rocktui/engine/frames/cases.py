"""Which rows are the same case, and the facts that belong to a case rather than to a reading."""

from dataclasses import replace
from typing import NamedTuple, NoReturn

import numpy as np

from rocktui.engine.arrays import Array, Ints
from rocktui.engine.errors import InputError
from rocktui.engine.frames import headings, values
from rocktui.engine.frames.column import Column, Labels, strings
from rocktui.engine.frames.limits import MAX_CELLS
from rocktui.engine.frames.roles import Roles
from rocktui.engine.frames.sheet import Sheet
from rocktui.engine.reading import Reading
from rocktui.engine.result import Note
from rocktui.engine.study import Study


class Cases(NamedTuple):
    """The link between a sheet's rows and a study's cases."""

    sheet: Sheet
    rows: Ints | slice
    """The row of each entry. A row that stands for several cases has several entries."""
    case: Ints | None = None
    """The case of each entry, or None where every entry is a case of its own."""
    names: Array | None = None

    def gather(self, of_rows: Array, column: Column, what: str) -> Array:
        """Each case's value, NaN if none. The rows of a case that give one must agree."""
        given = of_rows[self.rows]
        if self.case is None or self.names is None:
            return given
        known = ~np.isnan(given)
        result = np.full(len(self.names), np.nan)
        result[self.case[known][::-1]] = given[known][::-1]
        if (differs := known & (given != result[self.case])).any():
            case = self.case[differs.argmax()]
            entries = [np.argmax(known & (self.case == case)), differs.argmax()]
            first, row = np.arange(len(self.sheet))[self.rows][entries]
            raise InputError(
                f"Case {str(self.names[case])!r} has the {what} {column.text(row)!r} here but "
                f"{column.text(first)!r} on {self.sheet.place(first)}.",
                f"Give a case one {what}, and each case its own identifier.",
                place=self.sheet.place(row, column),
            )
        return result

    def labels(self, column: Column, what: str) -> Labels:
        found = values.in_order(column.labels)
        codes = self.gather(np.where(found.codes < 0, np.nan, found.codes), column, what)
        return Labels(np.nan_to_num(codes, nan=-1).astype(np.intp), found.names)


def identify(roles: Roles, notes: list[Note]) -> Labels | None:
    """Each row's case, where the table says. Repeats within a curve are never let through."""
    sheet, cluster = roles.sheet, roles.one.get("cluster")
    long = bool(roles.one.keys() & {"reader", "treatment"})
    identifiers = [*filter(None, [roles.one.get("case")]), *roles.identifiers]
    repeats = {column: roles.repeats(column.labels.codes) for column in identifiers}
    if cluster is None:
        for column, rows in repeats.items():
            if rows:
                alone = not any(found is None for found in repeats.values())
                _refuse_repeat(roles, column, rows, twice=long and alone)
    if "count" in roles.one:
        _check_counted(roles)
        return None
    if "case" in roles.one:
        identifiers = identifiers[:1]
    elif cluster and not roles.repeats(cluster.labels.codes):
        identifiers.append(cluster)
    if not identifiers:
        return None
    # A number for each row identifies no case, so the identifier with the fewest values wins.
    column = min(
        identifiers,
        key=lambda c: (
            bool(repeats.get(c)),
            bool(c.missing.any()),
            len(c.labels.names),
            not headings.means(c.name, "case"),
        ),
    )
    found = column.labels
    if cluster and repeats.get(column):
        found = _within(cluster.labels, found)
        if rows := roles.repeats(found.codes):
            if long and column is not cluster:
                _refuse_repeat(roles, column, rows, twice=True)
            return None
    if not long and (blank := int((found.codes < 0).sum())):
        message = f"{column.name!r} is missing on {blank:,} of the rows, each taken as a new case."
        notes.append(Note("no-identifier", message))
        return None
    sheet.refuse(found.codes < 0, column, "The case is missing.", "Fill it in on every row.")
    if long and "case" not in roles.one and not headings.means(column.name, "case"):
        notes.append(Note("case-column", f"Rows with the same {column.name!r} are one case."))
    return found


def _within(clusters: Labels, cases: Labels) -> Labels:
    """Cases that are numbered afresh in each cluster."""
    keys = clusters.codes.astype(np.int64) * len(cases.names) + cases.codes
    _, first, codes = np.unique(keys, return_index=True, return_inverse=True)
    outer, inner = (strings(found.texts())[found.codes[first]] for found in (clusters, cases))
    return Labels(np.where(cases.codes < 0, -1, codes), outer + "/" + inner)


def _check_counted(roles: Roles) -> None:
    count, case = roles.one["count"], roles.one.get("case")
    named = [column for column in roles.identifiers if headings.is_identifier(column.name)]
    if case or (named and roles.reading.count is None):
        raise InputError(
            f"{(case or named[0]).name!r} makes each row one case, but {count.name!r} would make "
            "it several.",
            "Give --count without --case, or leave one of the columns out with --ignore.",
            option="count",
        )


def _refuse_repeat(roles: Roles, column: Column, rows: tuple[int, int], *, twice: bool) -> NoReturn:
    first, row = rows
    curve = "".join(
        f" {word} {role} {roles.one[role].text(row)!r}"
        for word, role in [("by", "reader"), ("under", "treatment")]
        if role in roles.one
    )
    cluster = f"If the rows are different parts of one patient, name {column.name!r} with --cluster"
    unnamed = "".join(
        f" If a column names the {role}, give it to --{role}."
        for role in ("reader", "treatment")
        if role not in roles.one
    )
    raise InputError(
        f"Case {column.text(row)!r} is read twice{curve}: also on {roles.sheet.place(first)}."
        if twice
        else f"{column.text(row)!r} is also on {roles.sheet.place(first)}, so the rows are not "
        "independent cases.",
        f"Remove or rename one of the rows.{unnamed} {cluster}."
        if twice
        else f"{cluster}; if they are readings of one case, give --treatment or --reader; if the "
        "column identifies nothing, --ignore it.",
        place=roles.sheet.place(row, column),
        option="cluster",
    )


def describe(study: Study, cases: Cases, reading: Reading) -> tuple[Study, dict[str, Array]]:
    """The study with its clusters, times, subgroups and covariates, and the cases lacking each."""
    sheet, lacking = cases.sheet, {}
    if reading.cluster is not None:
        column = sheet.find(reading.cluster, "cluster")
        codes = cases.labels(column, "cluster").codes
        if (codes < 0).any():
            sheet.refuse(column.missing, column, "The cluster is missing.", "Fill it in.")
        study = replace(study, clusters=np.unique(codes, return_inverse=True)[1])
    if reading.time is not None:
        column = sheet.find(reading.time, "time")
        times = sheet.numbers(column)
        wrong = (times < 0) | np.isinf(times)
        sheet.refuse(wrong, column, "{} is no follow-up time.", "Count from each case's entry.")
        study = replace(study, time=(times := cases.gather(times, column, "time")))
        lacking[column.name] = np.isnan(times)
    if reading.subgroup is not None:
        column = sheet.find(reading.subgroup, "subgroup")
        subgroups, lacking[column.name] = _factor(cases, column, "subgroup")
        study = replace(study, subgroups=subgroups)
    covariates = {}
    for column in (sheet.find(name, "covariates") for name in reading.covariates):
        if column.kind == "numbers":
            numbers = sheet.numbers(column)
            sheet.refuse(np.isinf(numbers), column, "{} is no covariate.", "Give a finite number.")
            covariates[column.name] = cases.gather(numbers, column, "covariate")
            lacking[column.name] = np.isnan(covariates[column.name])
        else:
            covariates[column.name], lacking[column.name] = _factor(cases, column, "covariate")
    return replace(study, covariates=covariates), lacking


def _factor(cases: Cases, column: Column, what: str) -> tuple[Array, Array]:
    found = cases.labels(column, what)
    levels = [*found.texts(), ""]
    wide = max(map(len, levels)) * len(found.codes) > MAX_CELLS
    return np.array(levels, object if wide else str)[found.codes], found.codes < 0
