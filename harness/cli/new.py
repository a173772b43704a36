"""`mk-tourney new`: write a small working bot, as a file or as an installable plugin."""

import keyword
import re
from pathlib import Path

import click
import jinja2

from mk_tourney.harness.entries.names import folded, house_names, name_problem
from mk_tourney.harness.entries.sources import SUBMITTED
from mk_tourney.harness.records.errors import UsageError

_SOURCES = {"javascript": "bot.js", "java": "Bot.java", "rust": "bot.rs", "c": "bot.c"}
_TAKEN_IN_TEMPLATE = ("Bot", "ShoppingList", "State")


@click.command("new")
@click.argument("name")
@click.option("--package", is_flag=True, help="Write an installable plugin into the folder NAME.")
@click.option(
    "--language",
    type=click.Choice(["python", *_SOURCES], case_sensitive=False),
    default="python",
    help="Any other than Python goes into the folder NAME, with a bot.toml.",
)
def command(name: str, package: bool, language: str) -> None:
    """Write a small working bot to start from.

    It goes to NAME.py: in bots/submitted/ if the current folder has one, else in the current
    folder. Nothing is ever overwritten.
    """
    _require_usable(name)
    if package and language != "python":
        raise UsageError("--package writes a Python plugin: leave out either it or --language.")
    next_steps = _write_package(name) if package else _write_bot(name, language)
    click.echo("Next:")
    for step in next_steps:
        click.echo(f"  {step}")


def _write_bot(name: str, language: str) -> list[str]:
    folder = SUBMITTED if SUBMITTED.is_dir() else Path()
    is_python = language == "python"
    path = folder / (f"{name}.py" if is_python else name)
    # Among the submissions, a file and a folder would claim the same name.
    _require_absent(folder, [f"{name}.py", name] if folder == SUBMITTED else [path.name])
    if is_python:
        _create(path, _fill("bot.py", name, target=str(path)))
    else:
        for file in "bot.toml", _SOURCES[language]:
            _create(path / file, _fill(file, name, language=language))
    click.echo(f"Wrote {path}")
    steps = [
        f"check {path}",
        f"duel {path} greedy",
        f"review {path}",
        *[f"tune {path}"] * is_python,
    ]
    return [f"mk-tourney {step}" for step in steps]


def _write_package(name: str) -> list[str]:
    _require_absent(Path(), [name])
    module = _module_name(name)
    templates = {
        "pyproject.toml": "pyproject.toml",
        f"{module}/__init__.py": "bot.py",
        f"tests/test_{module}.py": "test_bot.py",
    }
    for place, template in templates.items():
        _create(Path(name, place), _fill(template, name, module=module))
        click.echo(f"Wrote {Path(name, place)}")
    return [f"pip install -e ./{name}", f"pytest ./{name}", f"mk-tourney duel {name} greedy"]


def _require_usable(name: str) -> None:
    if name.startswith(("_", "-")):
        problem: str | None = "a leading _ hides a bot's file, and a leading - reads as an option"
    elif folded(name) in map(folded, house_names()):
        problem = f"a house bot is called {folded(name)}"
    else:
        problem = name_problem(name)
    if problem is not None:
        raise UsageError(f"Choose another name: {problem}.")


def _require_absent(folder: Path, names: list[str]) -> None:
    """Bot names are unique ignoring case, and so are file names on some systems."""
    for path in folder.iterdir():
        if folded(path.name) in map(folded, names):
            raise UsageError(f"{path} already exists. Choose another name, or move it away.")


def _class_name(name: str) -> str:
    camel = "".join(word[:1].upper() + word[1:] for word in re.split("[-_]", name))
    is_usable = camel.isidentifier() and not keyword.iskeyword(camel)
    return camel if is_usable and camel not in _TAKEN_IN_TEMPLATE else "MyBot"


def _module_name(name: str) -> str:
    """Return a name that shadows no other module. It names the distribution too, so is ASCII."""
    return "_".join(["mk_bot", *re.findall("[a-z0-9]+", name.encode("punycode").decode().lower())])


def _fill(template: str, name: str, target: str = "", module: str = "", language: str = "") -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    return templates.get_template(f"{template}.jinja").render(
        name=name, class_name=_class_name(name), target=target, module=module, language=language
    )


def _create(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(text)
