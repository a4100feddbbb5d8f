"""What a column's name says about it."""

import re
from collections.abc import Iterable

from rocktui.engine.frames.column import fold, tidy

_SUFFIX = "(id|no|nr|num|number|code|name)?"
_ROLES = {
    "truth": "truth|groundtruth",
    "rating": "rating",
    "reader": f"reader{_SUFFIX}",
    "treatment": f"(treatment|modality){_SUFFIX}",
    "case": f"case{_SUFFIX}",
    "count": "counts?|freq|frequency",
    "located": "located",
    "category": "rating|category|score|grade",
    "identifier": f"(case|patient|subject|subj|participant|accession|cluster|mrn|id){_SUFFIX}"
    "|(pat|pt|study|sample|specimen|record|image|lesion|exam)(id|no|nr)|pid|uid|identifier",
    "row": r"|no|nr|num|number|row|obs|index|seq|serial|sample|specimen|record"
    r"|(unnamed|indexlevel)\d+",
}


def squash(name: str) -> str:
    """A name's letters and digits alone, so that Case ID, case_id and CaseID are the same."""
    return re.sub(r"[\W_]+", "", fold(name))


def means(name: str, role: str) -> bool:
    return bool(re.fullmatch(_ROLES[role], squash(name)))


def is_identifier(name: str) -> bool:
    """Patient and scan_id are identifiers; patient age and lipid are not."""
    return means(name, "identifier") or bool(re.search(r"(?i:[\W_]u?id)$|[a-z]I[Dd]$", name))


def is_date(name: str) -> bool:
    """Such a column may hold numbers, as 20240131 or a spreadsheet's count of days."""
    return bool(re.search(r"(?<![a-z])(date|dob|birthdate|timestamp)(?![a-z])", fold(name)))


def is_name(name: str) -> bool:
    """Whether a column holds names, even if they are spelled as numbers."""
    return is_identifier(name) or means(name, "reader") or means(name, "treatment")


def is_known(name: str) -> bool:
    """Whether a cell is surely a column's name. Case, like control, may be a label."""
    roles = ("truth", "reader", "treatment", "count", "category", "identifier")
    return fold(name) not in ("case", "patient") and any(means(name, role) for role in roles)


def distinct(names: Iterable[str]) -> list[str]:
    """Tidy names, with a number after each repeat: T4, T4 (2)."""
    result: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for name in map(tidy, names):
        numbered = name
        while numbered in result:
            repeats[name] = repeats.get(name, 1) + 1
            numbered = f"{name} ({repeats[name]})"
        result[numbered] = None
    return list(result)


def natural(name: str) -> tuple[object, ...]:
    """A sort key that puts reader 2 before reader 10."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [(len(p.lstrip("0")), p.lstrip("0")) if i % 2 else p for i, p in enumerate(parts)], name
