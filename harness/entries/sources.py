"""Where bots come from: files, folders and installed plugins."""

import os
from pathlib import Path

from mk_tourney.bots.hooks import PROJECT
from mk_tourney.harness.entries.names import HOUSE_FOLDER, tidy
from mk_tourney.harness.records.entry import Source

SUBMITTED = Path("bots/submitted")


def house_sources() -> list[Source]:
    return [
        Source(source.kind, source.path, "house", source.stem, installed=True)
        for source in _sources_in(HOUSE_FOLDER)
    ]


def plugin_sources() -> list[Source]:
    from importlib.metadata import entry_points  # slow to import, and hosts never need it

    return [
        Source(
            "plugin",
            _locate_package(point.module),
            f"plugin {point.dist.name if point.dist else point.name}",
            tidy(point.name),
            installed=True,
            entry_point=point.value,
        )
        for point in sorted(entry_points(group=PROJECT), key=lambda point: point.value)
    ]


def default_sources() -> list[Source]:
    submitted = _sources_in(SUBMITTED) if SUBMITTED.is_dir() else []
    return house_sources() + plugin_sources() + submitted


def sources_at(path: Path) -> list[Source]:
    """Return a file or a folder bot, or each of them in any other folder."""
    if path.name == "__init__.py":
        path = path.parent
    return [_source(path)] if not path.is_dir() or is_package(path) else _sources_in(path)


def is_entry(path: Path) -> bool:
    """Say whether something in a folder of bots is taken for one."""
    return path.name[0] not in "_." and (path.suffix.lower() == ".py" or is_package(path))


def is_package(path: Path) -> bool:
    return os.path.isfile(path / "__init__.py")  # noqa: PTH113  Path's raises where it may not look


def real_path(path: str | Path) -> Path:
    """Like `Path.resolve`, which in some Pythons raises RuntimeError at a loop of links."""
    return Path(os.path.realpath(path))


def origin_of(path: Path) -> str:
    """Return a path as people read it best: from the current folder, if it lies there."""
    absolute, here = _absolute(path), Path.cwd()
    return str(absolute.relative_to(here) if absolute.is_relative_to(here) else absolute)


def _sources_in(folder: Path) -> list[Source]:
    return [_source(entry) for entry in sorted(folder.iterdir()) if is_entry(entry)]


def _locate_package(module: str) -> str:
    """Return the outermost package, or the lone module, that a module lives in."""
    from importlib.util import find_spec

    top, *inner = module.split(".")
    try:
        spec = find_spec(top)  # a name without dots is found without being imported
    except (ImportError, ValueError):
        return ""
    if spec is None:
        return ""
    if spec.origin:
        return str(Path(spec.origin).parent) if spec.submodule_search_locations else spec.origin
    for location in spec.submodule_search_locations or ():  # a namespace, shared with others
        path = Path(location)
        for part in inner:
            path /= part
            if is_package(path):
                return str(path)
        if path.with_suffix(".py").is_file():
            return str(path.with_suffix(".py"))
    return ""


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100  a link keeps its own name


def _source(path: Path) -> Source:
    absolute = _absolute(path)
    if path.is_dir():
        return Source("folder", str(absolute), origin_of(path), tidy(absolute.name))
    return Source("file", str(absolute), origin_of(path), tidy(absolute.stem))
