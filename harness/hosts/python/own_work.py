"""What `--own-work` keeps from an entry. The sandbox closes the files, and this says why."""

import os
import sys
from pathlib import Path

import mk_tourney.bots

_PACKAGES = "house", "evaluator"
RULE = (
    "this tournament is for your own work, so an entry cannot use the house bots, their weights "
    "or win_chances"
)


def closed_folders() -> list[str]:
    """An editable install has each twice: the folder of links, and the one that they lead to."""
    tops = Path(mk_tourney.bots.__file__), Path(os.path.realpath(mk_tourney.bots.__file__))
    return [str(top.with_name(package)) for top in tops for package in _PACKAGES]


def refuse_imports() -> None:
    sys.meta_path.insert(0, _Refuser())


class _Refuser:
    def find_spec(self, name: str, *_: object) -> None:
        if f"{name}.".startswith(tuple(f"mk_tourney.bots.{package}." for package in _PACKAGES)):
            raise ImportError(RULE)
