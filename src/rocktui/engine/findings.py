"""The tables, notes, curves and sentences of a result in the making."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from rocktui.engine.curve import Curve
from rocktui.engine.result import Note, Table

_FIRST = ["estimates", "means", "differences", "contrasts", "tests", "reader_differences", "fits"]


@dataclass
class Findings:
    tables: dict[str, list[Table]] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    curves: list[Curve] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)

    @classmethod
    def of(
        cls, tables: Mapping[str, Table], notes: Iterable[Note] = (), curves: Iterable[Curve] = ()
    ) -> "Findings":
        return cls({name: [table] for name, table in tables.items()}, list(notes), list(curves))

    def add(self, other: "Findings") -> None:
        for name, parts in other.tables.items():
            self.tables.setdefault(name, []).extend(parts)
        self.notes += other.notes
        self.curves += other.curves
        self.methods += other.methods

    def labelled(self, label: str, **keys: Any) -> "Findings":
        """The same, marked as being about one part of a study."""
        return Findings(
            {
                name: [Table.of(**keys, **table) for table in parts]
                for name, parts in self.tables.items()
            },
            [Note(code, f"{label}: {message}") for code, message in self.notes],
            [replace(curve, name=f"{curve.name}, {label}", part=label) for curve in self.curves],
            self.methods,
        )

    def joined(self) -> dict[str, Table]:
        """Whole tables, the main ones first."""
        names = [name for name in _FIRST if name in self.tables] + list(self.tables)
        return {name: Table.join(self.tables[name]) for name in dict.fromkeys(names)}
