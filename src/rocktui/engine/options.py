"""Options as dataclass fields, declared once for Python, the command line and the screens.

Nothing here imports NumPy: `rocktui --help` is built from these declarations.
"""

from collections.abc import Iterable
from dataclasses import Field, dataclass, field, fields
from typing import Any, NamedTuple, Self

from rocktui.engine.errors import InputError, listing


class Option(NamedTuple):
    """One option. A `repeats` option holds a tuple, and a `bool` one is a switch."""

    name: str
    flag: str
    kind: type
    default: Any
    help: str
    metavar: str
    choices: tuple[str, ...]
    repeats: bool


def option(
    default: Any,
    kind: type,
    help: str,
    metavar: str = "",
    *,
    flag: str = "",
    choices: Iterable[str] = (),
) -> Any:
    """Declare a field of an `Options` class. A tuple as the default makes the option repeatable."""
    declared = Option("", flag, kind, default, help, metavar, tuple(choices), False)
    return field(default=default, metadata={"option": declared})


def _describe(source: Field[Any]) -> Option:
    declared: Option = source.metadata["option"]
    return declared._replace(
        name=source.name,
        flag=declared.flag or "--" + source.name.replace("_", "-"),
        repeats=isinstance(declared.default, tuple),
    )


def _convert(declared: Option, value: Any) -> Any:
    if declared.kind is str and isinstance(value, Iterable) and not isinstance(value, str):
        value = ",".join(map(str, value))
    try:
        converted = declared.kind(value)
        if declared.kind is int and converted != float(value):
            raise ValueError(value)
    except (TypeError, ValueError, OverflowError):
        wanted = "a whole number" if declared.kind is int else "a number"
        raise InputError(
            f"{declared.flag} is {value!r}.", f"Give {wanted}.", option=declared.name
        ) from None
    if declared.choices and (converted := converted.strip().lower()) not in declared.choices:
        raise InputError(
            f"{declared.flag} {value!r} is unknown.",
            f"Choose from {listing(declared.choices, 20)}.",
            option=declared.name,
        )
    return converted


@dataclass(frozen=True)
class Options:
    """A frozen set of options that checks its values and prints itself as arguments."""

    def __post_init__(self) -> None:
        for declared in self.declared():
            value = getattr(self, declared.name)
            if value is None:
                value = declared.default
            elif declared.repeats:
                many = isinstance(value, Iterable) and not isinstance(value, str)
                value = tuple(_convert(declared, item) for item in (value if many else [value]))
            else:
                value = _convert(declared, value)
            object.__setattr__(self, declared.name, value)

    @classmethod
    def declared(cls) -> list[Option]:
        return [_describe(source) for source in fields(cls)]

    @classmethod
    def of(cls, base: Self | None = None, /, **keywords: Any) -> Self:
        """`base`, or the defaults, with the given keywords changed."""
        known = [source.name for source in fields(cls)]
        if unknown := keywords.keys() - known:
            raise InputError(
                f"There is no option {listing(sorted(unknown))}.",
                f"The options are {listing(known, 40)}.",
            )
        return cls(**((vars(base) if base else {}) | keywords))

    def require(self, name: str, holds: bool, remedy: str) -> None:
        """Refuse the value of option `name` unless `holds`."""
        if not holds:
            flag = next(each.flag for each in self.declared() if each.name == name)
            raise InputError(f"{flag} cannot be {getattr(self, name)!r}.", remedy, option=name)

    def arguments(self) -> list[str]:
        """The command-line words that give these options; defaults are left out."""
        words = []
        for declared in self.declared():
            value = getattr(self, declared.name)
            if value == declared.default:
                continue
            for item in value if declared.repeats else [value]:
                words += [declared.flag] if declared.kind is bool else [declared.flag, str(item)]
        return words
