"""`mk-tourney cards`: the card table, for bots in other languages."""

import click

from mk_tourney.harness.hosts.program.protocol import card_table


@click.command()
def command() -> None:
    """Print every card and landmark as JSON."""
    click.echo(card_table())
