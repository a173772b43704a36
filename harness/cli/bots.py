"""mk-tourney bots"""

import shutil
import sys

import click

from mk_tourney.harness.cli.flags import limit_flags


@click.command()
@click.argument("bots", metavar="[BOT]...", nargs=-1)
@limit_flags
def command(bots: tuple[str, ...], **flags: object) -> None:
    """List the bots that would play, and those that fail to load.

    BOT is a name, a .py file or a folder, as for `run`.
    """
    from tabulate import tabulate

    from mk_tourney.harness.discovery import discover
    from mk_tourney.harness.progress import Progress
    from mk_tourney.harness.settings import limits_from, read_flags
    from mk_tourney.harness.text import printable

    limits = limits_from(read_flags(flags))
    field = discover(bots, limits)
    Progress().warn_of_skipped(field.skipped)
    if not limits.trusted:
        Progress().warn_of_sandbox(field.layers)
    rows = [[b.name, printable(b.source.origin), printable(b.description)] for b in field.bots]
    if rows:
        taken = sum(max(6, *(len(row[column]) for row in rows)) + 4 for column in (0, 1))
        room = max(30, shutil.get_terminal_size().columns - taken)
        # Wrapped for a person, but whole for grep.
        widths = [None, None, room] if sys.stdout.isatty() else None
        headers = ["Name", "Origin", "Description"]
        click.echo(tabulate(rows, headers, disable_numparse=True, maxcolwidths=widths))
    if field.failures:
        click.echo("\nFailed to load:")
    for failure in field.failures:
        click.echo(printable(f"  {failure.name} ({failure.origin}): {failure.reason}"))
