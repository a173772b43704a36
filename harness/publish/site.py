"""Several tournaments together: their index, and copies for a static host."""

from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

from mk_tourney.harness.analysis.leaderboard import Leaderboard
from mk_tourney.harness.entries.files import real_path
from mk_tourney.harness.publish import labels
from mk_tourney.harness.publish.folder import check_folder, is_ours, replace_files, write_files
from mk_tourney.harness.publish.markdown import MARKER, escaped, markdown_grid
from mk_tourney.harness.publish.page import index_page, with_link_to_index
from mk_tourney.harness.publish.reading import Results, read_board, tournaments_in
from mk_tourney.harness.records.errors import UsageError
from mk_tourney.harness.records.games import STORE_NAME

_PAGE = "index.html"
_INDEX_FILES = ("README.md", _PAGE)


def write_index(parent: Path) -> int:
    """Index the tournaments in the subfolders, and return how many there are."""
    _check_index_place(parent)
    folders = tournaments_in(parent)
    if not folders:
        raise UsageError(
            f"no subfolder of {parent} holds a tournament. Give the folder above the tournaments."
        )
    pages = filter(is_ours, [folder / _PAGE for folder in folders])
    linked = {page: with_link_to_index(page.read_bytes(), shown=True) for page in pages}
    replace_files(linked | _index(parent, {folder.name: read_board(folder) for folder in folders}))
    return len(folders)


def export(folder: Path, site: Path) -> int:
    """Copy the public files of a tournament, or of a folder of them, and return how many."""
    results = Results(folder)
    if real_path(site) == real_path(folder) or (site / STORE_NAME).exists():
        raise UsageError(f"--export needs a folder of its own, and {site} is a source of results.")
    inside = [sub for sub in tournaments_in(folder) if real_path(sub) != real_path(site)]
    if results.exists or not inside:
        files = results.public_files()
        files[_PAGE] = with_link_to_index(files[_PAGE], shown=False)
        write_files(files, site)
        return 1
    _check_index_place(site)
    sources = {sub.name: Results(sub) for sub in inside}
    copies: dict[Path, bytes] = {}
    for name, source in sources.items():
        check_folder(site / name)
        files = source.public_files()
        files[_PAGE] = with_link_to_index(files[_PAGE], shown=True)
        copies |= {site / name / file: content for file, content in files.items()}
    replace_files(copies | _index(site, {name: one.board() for name, one in sources.items()}))
    return len(sources)


def _check_index_place(folder: Path) -> None:
    check_folder(folder, _INDEX_FILES)
    if folder.is_dir() and Results(folder).exists:
        raise UsageError(
            f"{folder} is a tournament's own folder, and an index would replace its page. "
            "An index belongs in the folder above the tournaments."
        )


def _index(parent: Path, found: Mapping[str, Leaderboard]) -> dict[Path, bytes]:
    boards = dict(sorted(found.items(), key=lambda item: _plainest_first(item[1])))
    texts = _index_markdown(boards), index_page(boards)
    return {parent / name: text.encode() for name, text in zip(_INDEX_FILES, texts, strict=True)}


def _plainest_first(board: Leaderboard) -> tuple[int, str, int]:
    tournament = board.tournament
    return len(tournament.rules["expansions"]), tournament.format, tournament.players


def _index_markdown(boards: Mapping[str, Leaderboard]) -> str:
    rows = [
        [
            f"[{escaped(labels.title(board.tournament))}]({quote(name)}/README.md)",
            escaped(labels.edition(board.tournament)),
            escaped(", ".join(row.name for row in board.ranked[:3])),
            f"{len(board.ranked):,}",
            f"{board.games:,}" + (" (unfinished)" if board.missing_games else ""),
        ]
        for name, board in boards.items()
    ]
    table = markdown_grid(
        ["Tournament", "Rules", "Top three", "Bots", "Games"], rows, left=[0, 1, 2]
    )
    return (
        f"{MARKER}\n\n# Leaderboards\n\n{table}\n\n"
        "Each table says how sure its order is. Open [index.html](index.html) in a browser for "
        "head-to-head results and replays.\n"
    )
