"""Saving what is on screen: choose what and in which form, name the file, confirm a replacement."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from rocktui.engine.errors import InputError
from rocktui.engine.options import Options
from rocktui.report.command import source_of
from rocktui.report.text import safe
from rocktui.saving import check_target
from rocktui.tui.widgets.dialogs import Picker, Prompt
from rocktui.tui.widgets.job import Job
from rocktui.tui.widgets.menu import Item

if TYPE_CHECKING:
    from rocktui.engine.result import Result, Table

TABLES = {".csv": "CSV", ".xlsx": "Excel", ".json": "JSON", ".md": "Markdown", ".txt": "plain text"}
STILL_SAVING = "A file is still being saved."
STUDIES = {
    ".csv": "CSV",
    ".labroc": "LABROC",
    ".rockit": "ROCKIT",
    ".lrc": "LABMRMC",
    ".imrmc": "iMRMC",
}


class Export(NamedTuple):
    """One way to save something. A widget offers these from a method `exports`."""

    title: str
    name: str
    """The file name to suggest."""
    save: Callable[..., object]
    """Called off the UI thread as `save(path, force=...)`."""


def in_formats(
    what: str, stem: str, formats: Mapping[str, str], save: Callable[..., object]
) -> list[Export]:
    """One export for each suffix of `formats`, for a `save` that goes by the suffix."""
    stem = "-".join("".join(c if c.isalnum() else " " for c in stem.lower()).split())[:60]
    return [Export(f"{what} as {name}", stem + suffix, save) for suffix, name in formats.items()]


def table_exports(name: str, table: Callable[[], "Table"], result: "Result | None") -> list[Export]:
    def save(path: Path, force: bool) -> None:
        from rocktui.engine.result import Result
        from rocktui.report.export import save_table

        save_table(result or Result({}, (), Options()), name, table(), path, force=force)

    return in_formats("This table", name, TABLES, save)


def result_exports(what: str, result: "Result", **keywords: Any) -> list[Export]:
    """All of a result's tables and notes. `keywords` go to the report layer's `save`."""

    def save(path: Path, force: bool) -> None:
        from rocktui.report import export

        export.save(result, path, force=force, **keywords)

    source = Path(found.name).stem if (found := source_of(result)) else ""
    return in_formats(what, f"{source} {what}", {".html": "an HTML report"} | TABLES, save)


def offer(job: Job, exports: Iterable[Export], sources: Sequence[str]) -> None:
    """`sources` are the open files, which no export may replace."""
    app = job.app
    if job.running:
        app.notify(STILL_SAVING)
        return

    def save(export: Export, path: Path, force: bool) -> None:
        job.start(
            f"Saving {path.name}",
            lambda _: export.save(path, force=force),
            lambda _: app.notify(safe(f"Saved {path.absolute()}"), markup=False),
            # A notice would go at the next key, and the user would take the file for saved.
            partial(ask, export, str(path)),
            finish=True,
        )

    def confirm(export: Export, path: Path) -> None:
        choices = [
            Item("Keep it, and choose another name", act=partial(ask, export, str(path))),
            Item("Replace it", act=partial(save, export, path, True)),
        ]
        app.push_screen(Picker(f"{path.name} exists", choices))

    def named(export: Export, text: str) -> None:
        check_target(text, force=True)
        path = Path(os.path.expanduser(text))
        if not path.suffix:
            path = path.with_name(path.name + Path(export.name).suffix)
        for source in sources:
            check_target(path, force=True, source=source)
        if os.path.lexists(path):
            app.call_next(confirm, export, path)
        else:
            save(export, path, False)

    def ask(export: Export, name: str, error: InputError | None = None) -> None:
        prompt = Prompt(export.title, name, partial(named, export), "The file to write.")
        if error:
            prompt.say(str(error), error=True)
        app.push_screen(prompt)

    items = [
        Item(each.title, Path(each.name).suffix, act=partial(ask, each, each.name), assumed=True)
        for each in exports
    ]
    if items:
        app.push_screen(Picker("Export", items))
    else:
        app.notify("There is nothing to export here.")
