"""The command line. A command's module loads only when that command is asked for."""

import sys


def execute(arguments: list[str] | None = None) -> int:
    """Run one command and give its exit status."""
    from rocktui.cli.app import program
    from rocktui.engine.errors import InputError
    from rocktui.report.text import safe

    try:
        program().main(arguments, prog_name="rocktui")
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else bool(stop.code)
    except InputError as error:
        message = str(error)
    except MemoryError:
        message = "There is not enough memory. Select fewer readers, treatments or cases."
    print(f"rocktui: {safe(message)}", file=sys.stderr)
    return 2


def main() -> None:
    """The `rocktui` program. Nothing is imported before this, so that an early Ctrl+C is quiet."""
    try:
        from rocktui.cli.process import supervise

        supervise(execute)
    except KeyboardInterrupt:
        sys.exit(130)
