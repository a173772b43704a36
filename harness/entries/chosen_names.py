"""The names that an organiser gives to entries, in a CSV file with columns `source` and `name`."""

import contextlib
import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from mk_tourney.harness.entries.names import folded, tidy
from mk_tourney.harness.records.entry import Entry
from mk_tourney.harness.records.errors import UsageError
from mk_tourney.harness.records.masking import unaccented

_LARGEST_FILE = 1 << 20


def read_names(file: Path) -> dict[str, str]:
    """Return the names, made valid, by the text of their sources."""
    from charset_normalizer import from_bytes  # slow to import

    try:
        with file.open("rb") as stream:
            data = stream.read(_LARGEST_FILE + 1)
    except OSError as error:
        raise UsageError(f"cannot read --names {file}: {error.strerror}.") from None
    if len(data) > _LARGEST_FILE:
        raise UsageError(f"{file} is larger than a table of names may be (1 MiB).")
    text = str(
        from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=2).best() or ""
    )
    for delimiter in ",;\t":
        with contextlib.suppress(csv.Error):
            rows = csv.reader(
                io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True
            )
            for header in ([folded(cell.strip()) for cell in row] for row in rows):
                if {"source", "name"} <= set(header):
                    return _names(file, (dict(zip(header, row, strict=False)) for row in rows))
    raise UsageError(f"{file} must be a CSV file with the columns `source` and `name`.")


def _names(file: Path, rows: Iterable[Mapping[str, str]]) -> dict[str, str]:
    names: dict[str, str] = {}
    for row in rows:
        source, name = (row.get(key, "").strip().removeprefix("'") for key in ("source", "name"))
        if source and name and names.setdefault(source, tidy(name)) != tidy(name):
            raise UsageError(f"{file} gives {source} two names. Remove one of its rows.")
    return names


def matching(
    entries: Sequence[Entry], names: Mapping[str, str]
) -> Iterator[tuple[str, list[Entry]]]:
    """Yield each source of the table with the entries that it means."""
    by_key: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        parts = Path(entry.source.origin).parts
        keys = {
            *entry.source.student,
            *("/".join(parts[at:]) for at in range(len(parts))),
            *parts[-2:],
        }
        for key in {unaccented(key) for key in (*keys, entry.source.origin)}:
            by_key[key] += [] if entry.source.is_house else [entry]
    for source in names:
        yield source, by_key[unaccented(source.replace("\\", "/").rstrip("/"))]
