"""`mk-tourney commit`: a secret seed, and the commitment that proves it was chosen beforehand."""

from pathlib import Path

import click

from mk_tourney.harness.schedule.progress import Progress
from mk_tourney.harness.settings.seed import commitment_to, new_seed, read_seed


@click.command("commit")
@click.argument("file", metavar="FILE", type=click.Path(path_type=Path))
def command(file: Path) -> None:
    """Print the commitment to the seed in FILE. If there is no FILE, write a new seed there.

    Publish the commitment before the deadline, and give the file to `run --seed-file`.
    """
    if not file.exists():
        file.touch(mode=0o600, exist_ok=False)
        file.write_text(new_seed(), "ascii")
        Progress().say(f"Wrote a seed to {file}. Keep it secret, and publish this commitment:")
    click.echo(commitment_to(read_seed(file)))
