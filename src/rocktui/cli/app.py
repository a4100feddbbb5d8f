"""The `rocktui` program: its commands by name, and their help."""

import os
from difflib import get_close_matches
from functools import partial
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from rocktui import __version__

# A module holds either a function `command` or, for subcommands, a Typer `app`.
COMMANDS = {
    "open": ("screens", "Open the screens; the word open may be left out."),
    "inspect": ("inspect", "Print a study's design, counts and box plots."),
    "analyze": ("analyze", "Fit curves, estimate indices and compare treatments."),
    "analyze-estimates": ("estimates", "Analyse a table of estimates and covariances."),
    "cutoffs": ("cutoffs", "Report sensitivity and specificity at each cutoff."),
    "size": ("size", "Plan a study: sample size and power."),
    "simulate": ("simulate", "Write a simulated study."),
    "convert": ("convert", "Write a study in another format."),
}
_UNBROKEN = "\u2011"
"""Stands for a hyphen while help is wrapped, so that holm-sidak stays one word."""
_HELP = """ROC analysis: curves, fits, comparisons and reader studies.

\b
  rocktui study.lrc            explore a study on the screens
  rocktui --example            the same, with a bundled example
  rocktui analyze study.lrc    print its results
  rocktui COMMAND --help       list a command's options
"""


def _verbatim(parameter: Any, ctx: Any, value: Any) -> Any:
    if parameter.required and parameter.value_is_missing(value) and not ctx.resilient_parsing:
        ctx.fail(f"Missing {parameter.get_error_hint()}.")
    return parameter.callback(ctx, parameter, value) if parameter.callback else value


def _unvalidated(parameters: list[Any]) -> list[Any]:
    """Text and switches need no validation, for which Typer would load Pydantic (0.1 s)."""
    for parameter in parameters:
        if parameter.type_descriptor.item_type in (str, bool):
            parameter.process_value = partial(_verbatim, parameter)
    return parameters


class Command(TyperCommand):
    """A command with its options under headings."""

    def get_params(self, ctx: Any) -> list[Any]:
        return _unvalidated(super().get_params(ctx))

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [piece.strip("{}") for piece in super().collect_usage_pieces(ctx)]

    def get_help(self, ctx: Any) -> str:
        return super().get_help(ctx).replace(_UNBROKEN, "-")

    def format_options(self, ctx: Any, formatter: Any) -> None:
        panels: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                default = f"{parameter.param_type_name.capitalize()}s"
                record = (record[0].removesuffix(" <str>"), record[1].replace("-", _UNBROKEN))
                panel = getattr(parameter, "rich_help_panel", None) or default
                panels.setdefault(panel, []).append(record)
        for panel, records in panels.items():
            with formatter.section(panel):
                formatter.write_dl(records, col_max=22)


class Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _unvalidated(super().get_params(ctx))


class Program(Group):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"rocktui.cli.{COMMANDS[cmd_name][0]}")
        holder = typer.Typer(rich_markup_mode=None)
        if hasattr(module, "app"):
            for info in module.app.registered_commands:
                info.cls = Command
            holder.add_typer(module.app, name=cmd_name, cls=Group)
        else:
            holder.command(cmd_name, cls=Command)(module.command)
        return typer.main.get_group(holder).commands[cmd_name]

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Whatever does not start with a command or one of our options is for `open`."""
        ours = [*COMMANDS, *(flag for each in self.get_params(ctx) for flag in each.opts)]
        if args and args[0] not in ours:
            bare = args[0].isalpha() and not os.path.exists(args[0])
            if bare and (meant := get_close_matches(args[0], COMMANDS, 1, 0.7)):
                if not ctx.resilient_parsing:
                    ctx.fail(f"There is no command or file {args[0]!r}. Did you mean {meant[0]}?")
            else:
                args = ["open", *args]
        return super().parse_args(ctx, args or ([] if ctx.resilient_parsing else ["open"]))


def _version(asked: bool) -> None:
    if asked:
        print(f"rocktui {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_version, is_eager=True)
    ] = False,
) -> None:
    """Holds the options that stand before any command."""


def program() -> Any:
    app = typer.Typer(
        cls=Program,
        help=_HELP,
        callback=_root,
        rich_markup_mode=None,
        options_metavar="",
        subcommand_metavar="[FILE | COMMAND] [OPTIONS]",
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    return typer.main.get_command(app)
