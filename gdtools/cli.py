"""The `gdcourse` command's argument parser. A subcommand's code is imported only when it runs."""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from .course_files import LESSONS


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a subcommand, and return the exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Escape characters that the terminal cannot encode, so that printing a name cannot fail.
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = _parser()
    options, unknown_arguments = parser.parse_known_args(arguments)
    if unknown_arguments and options.command != "start":
        parser.error(f"unrecognized arguments: {' '.join(unknown_arguments)}")
    try:
        return _run(options, unknown_arguments)
    except (ValueError, OSError) as error:
        print(f"gdcourse {options.command}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(f"gdcourse {options.command}: interrupted", file=sys.stderr)
        return 130


def _run(options: argparse.Namespace, unknown_arguments: list[str]) -> int:
    if options.command == "start":
        from .starting.start import start

        return start(unknown_arguments, launch=not options.no_launch, update=options.update)
    if options.command == "check":
        from .grading.check import check

        return check(
            options.paths, options.csv, options.exercises, options.timeout, options.every_cell
        )
    if options.command == "assign":
        from .grading.assign import assign

        return assign(options.lesson, options.exercises, options.out, options.timeout)
    if options.command == "grade":
        from .grading.grade import grade

        return grade(
            options.lesson,
            options.submissions,
            options.exercises,
            options.out,
            options.timeout,
            options.every_cell,
        )
    if options.command == "refresh":
        from .running.refresh import refresh

        return refresh(options.paths)
    from .publishing.build import build

    build(
        options.folder,
        options.out,
        options.exercises,
        options.with_solutions,
        options.live,
        options.url,
    )
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="gdcourse", description="A course on gradient descent.")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, description: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name, help=description, description=description, allow_abbrev=False
        )

    # `start` parses DIR itself, because argparse would read the 8890 of `--port 8890` as DIR.
    start = command("start", "Copy the lessons to a folder of your own and open JupyterLab there.")
    start.usage = "%(prog)s [DIR] [--update] [--no-launch] [JupyterLab's options]"
    start.epilog = "DIR is my-course unless you name another. None of your work in it is ever lost."
    start.add_argument(
        "--update", action="store_true", help="get newer editions, with your answers carried over"
    )
    start.add_argument("--no-launch", action="store_true", help="only copy the lessons")

    check = command("check", "Run notebooks and report each exercise. This executes their code.")
    check.add_argument("--csv", metavar="FILE", type=Path, help="also write a gradebook")

    assign = command("assign", "Write a lesson as homework, with none of your solutions.")
    grade = command("grade", "Score a class and write its feedback. This executes their code.")
    for subparser in (assign, grade):
        subparser.add_argument(
            "lesson", metavar="LESSON", type=Path, help="your own copy of the lesson"
        )
    grade.add_argument(
        "submissions",
        metavar="SUBMISSIONS",
        type=Path,
        nargs="+",
        help="a zip or a folder, from Canvas, from Moodle or of your own",
    )

    build = command("build", "Write the book and the slide decks.")
    build.add_argument(
        "folder", metavar="DIR", type=Path, nargs="?", default=LESSONS, help="your own lessons"
    )
    build.add_argument(
        "--with-solutions", action="store_true", help="publish your own exercises' solutions too"
    )
    build.add_argument(
        "--live", action="store_true", help="let readers answer the exercises in the book"
    )
    build.add_argument(
        "--url", help="the site's address, from which downloaded notebooks will fetch the helper"
    )

    refresh = command("refresh", "Run notebooks and save their outputs in place.")

    for subparser in (check, refresh):
        subparser.add_argument(
            "paths", metavar="PATH", type=Path, nargs="+", help="notebook or folder"
        )
    for subparser in (assign, grade, build):
        subparser.add_argument(
            "--out", metavar="DIR", type=Path, required=True, help="the folder to write to"
        )
    for subparser in (check, assign, grade):
        subparser.add_argument(
            "--timeout",
            metavar="SECONDS",
            type=float,
            default=30,
            help="the time that one statement or one answer may take (default: %(default)s)",
        )
    for subparser in (check, grade):
        subparser.add_argument(
            "--every-cell", action="store_true", help="also run the code that no answer needs"
        )
    for subparser in (check, assign, grade, build):
        subparser.add_argument("--exercises", metavar="FILE", type=Path, help="your own exercises")
    return parser
