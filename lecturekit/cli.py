"""The `lecturekit` command. Each subcommand imports what it needs, so that `--help` is instant."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from lecturekit.course.files import CourseError

DEFAULT_FOLDER = Path("my-course")
FOLDER = click.Path(file_okay=False, path_type=Path)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (CourseError, OSError) as error:
            raise click.ClickException(str(error)) from None


class _PassesOptionsOn(click.Command):
    """Hands what follows `--` to the callback as `passed_on`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        cut = args.index("--") if "--" in args else len(args)
        rest = super().parse_args(ctx, args[:cut])
        ctx.params["passed_on"] = args[cut + 1 :]
        return rest


@click.group(cls=_Commands)
@click.version_option(package_name="lecturekit")
def main() -> None:
    """A Jupyter course on regularization, online learning and debugging learning algorithms."""


def _course_folder(given: Path | None) -> Path:
    return given or (Path() if Path("00_start_here.ipynb").exists() else DEFAULT_FOLDER)


@main.command()
@click.argument("folder", type=FOLDER)
def copy(folder: Path) -> None:
    """Copy the course to FOLDER, or update it. Your work is never overwritten."""
    from lecturekit.course.folder import copy_course

    report = copy_course(folder)
    for copied in report:
        if copied.new_original:
            click.echo(
                f"Kept your {copied.path}. Its original has changed: the new one is {copied.new_original}."
            )
        elif copied.action == "kept":
            click.echo(f"Kept your {copied.path}.")
    counts = Counter(copied.action for copied in report)
    click.echo(f"The course is in {folder}: {', '.join(f'{n} {action}' for action, n in counts.items())}.")


@main.command(cls=_PassesOptionsOn)
@click.argument("folder", type=FOLDER, required=False)
@click.pass_context
def start(ctx: click.Context, folder: Path | None, passed_on: list[str]) -> None:
    """Copy or update the course, then open JupyterLab.

    FOLDER is my-course by default. Options after -- go to JupyterLab, as in: lecturekit start -- --no-browser
    """
    from lecturekit.course.lab import open_lab

    folder = _course_folder(folder)
    ctx.invoke(copy, folder=folder)
    open_lab(folder, passed_on)


@main.command()
@click.argument("folder", type=FOLDER, required=False)
def progress(folder: Path | None) -> None:
    """Show which exercises pass, as last saved in FOLDER (my-course by default)."""
    from lecturekit.course.progress import progress as read_progress

    report = read_progress(_course_folder(folder))
    for lesson in report:
        done, failing = len(lesson.named("passed")), lesson.named("not yet")
        bar = ("#" * done).ljust(len(lesson.statuses), ".")
        notes = [f"not yet: {', '.join(failing)}"] * bool(failing) + lesson.problems
        click.echo(f"{lesson.lesson:31} {done}/{len(lesson.statuses)}  {bar:9} {' '.join(notes)}".rstrip())
    passed, total = sum(len(r.named("passed")) for r in report), sum(len(r.statuses) for r in report)
    click.echo(f"{passed} of {total} exercises passed.")
