"""Write the engine's card data into rules.md: `python docs/make_card_tables.py`."""

from collections.abc import Sequence
from pathlib import Path

from mk_tourney.engine import CARDS, LANDMARKS

PAGE = Path(__file__).with_name("rules.md")
START, END = "<!-- written by make_card_tables.py -->", "<!-- end of the card tables -->"
BOXES = {None: "Base game", "harbor": "Harbor", "millionaires_row": "Millionaire's Row"}


def table(title: str, head: list[str], rows: list[list[object]]) -> str:
    lines: list[Sequence[object]] = [head, ["---"] * len(head), *rows]
    return f"### {title}\n\n" + "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def card_table(expansion: str | None) -> str:
    rows: list[list[object]] = [
        [f"`{c.id}`", c.name, c.colour, c.icon, ", ".join(map(str, c.rolls)), c.cost, c.text]
        for c in CARDS.values()
        if c.expansion == expansion
    ]
    head = ["Id", "Name", "Colour", "Icon", "Rolls", "Cost", "Effect of each copy"]
    return table(f"{BOXES[expansion]} cards", head, rows)


def landmark_table() -> str:
    rows: list[list[object]] = [
        [f"`{mark.id}`", mark.name, BOXES[mark.expansion], mark.cost, mark.text]
        for mark in LANDMARKS.values()
    ]
    return table("Landmarks", ["Id", "Name", "Box", "Cost", "Effect"], rows)


def with_current_tables(page: str) -> str:
    before, after = page[: page.index(START)], page[page.index(END) + len(END) :]
    return before + "\n\n".join([START, *map(card_table, BOXES), landmark_table(), END]) + after


if __name__ == "__main__":
    PAGE.write_text(with_current_tables(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
