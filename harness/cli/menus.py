"""Asks a person for a decision, as numbered choices."""

import sys
from collections.abc import Sequence

import click

from mk_tourney.engine import CARDS, LANDMARKS, Action, State
from mk_tourney.harness.options import spelling
from mk_tourney.harness.publish.narration import item_name
from mk_tourney.harness.publish.terminal import fitted_table, wrapped
from mk_tourney.harness.text import counted

# One question for each word of an action: a swap is asked in three steps, not as one long list.
_QUESTIONS = {
    "roll": ["How many dice?"],
    "reroll": ["Keep the roll?"],
    "plus": ["Add 2 with your Harbor?"],
    "tv": ["Who pays your TV Station?"],
    "swap": ["Business Center: give which card?", "To whom?", "And take which card?"],
    "give": ["Moving Company: give which card?", "To whom?"],
    "demolish": ["Demolish which landmark?"],
    "renovate": ["Close which kind of card, in every town?"],
    "exhibit": ["Return the Exhibit Hall to activate which card?"],
    "invest": ["Invest a coin in your Tech Startup?"],
    "build": ["Build what?"],
}


class Left(Exception):
    """The person has quit, or there is no more input."""


def ask(state: State, names: Sequence[str]) -> Action:
    actions = sorted(state.legal_actions(), key=_place_in_menu)
    for word, question in enumerate(_QUESTIONS[str(state.decision)]):
        groups: dict[object, list[Action]] = {}
        for action in actions:
            groups.setdefault(action.arguments[word : word + 1], []).append(action)
        if len(groups) > 1:
            choices = list(groups.values())
            rows = [_describe(state, names, group[0], word) for group in choices]
            actions = choices[_pick(question, rows)]
    return actions[0]


def rolls_of(card: str) -> str:
    """
    >>> rolls_of("ranch"), rolls_of("tuna_boat")
    ('2', '12-14')
    """
    rolls = CARDS[card].rolls
    return str(rolls[0]) if len(rolls) == 1 else f"{rolls[0]}-{rolls[-1]}"


def _place_in_menu(action: Action) -> tuple[object, ...]:
    """Declining comes first, so that it is always 1; then cards by their rolls, then the rest."""
    first = action.arguments[0] if action.arguments else None
    card = CARDS.get(str(first).partition(":")[0])
    return (0,) if first is None else (1, card.rolls) if card else (2,)


def _describe(state: State, names: Sequence[str], action: Action, word: int) -> list[str]:
    """Return a choice's name, and what there is to know about it."""
    match action.verb, action.arguments[word] if action.arguments else None:
        case "keep", _:
            return ["Keep", f"{state.total} brings you {counted(_income(state), 'coin')}"]
        case "roll" | "reroll" as verb, int(dice):
            name = ("One die", "Two dice")[dice - 1]
            average = f"{state.expected_income(dice):.1f} coins on average"
            return [name if verb == "roll" else f"Roll again with {name.lower()}", average]
        case "plus", int(added):
            brings = f"{state.total + added} brings you {counted(_income(state, added), 'coin')}"
            return ["Yes" if added else "No", brings]
        case "invest", int(coins):
            return ["Yes" if coins else "No", f"making {state.me.invested + coins} invested"]
        case _, int(seat):
            return [names[seat], f"has {counted(state.towns[seat].coins, 'coin')}"]
        case verb, str(item):
            return [item_name(item), _about(state, item.partition(":")[0], verb == "build")]
    return ["Nothing", ""]


def _income(state: State, added: int = 0) -> int:
    return state.roll_income(state.total + added)


def _about(state: State, item: str, for_sale: bool) -> str:
    if item in LANDMARKS:
        return f"costs {LANDMARKS[item].cost}; landmark. {LANDMARKS[item].text}"
    card = CARDS[item]
    price = f"costs {card.cost}, {state.market[item]} left; " if for_sale else ""
    return f"{price}{card.colour} on {rolls_of(item)}. {card.text}"


def _pick(question: str, rows: Sequence[Sequence[str]]) -> int:
    numbered = [[str(number), *row] for number, row in enumerate(rows, 1)]
    table = fitted_table(["", "", ""], numbered, text_columns=[2, 1])
    click.echo("\n".join(["", question, *table.splitlines()[2:]]))
    answers = {spelling(row[0]): at for at, row in enumerate(rows)}
    answers |= {item: answers[spelling(item_name(item))] for item in _items_among(answers)}
    answers |= {str(at + 1): at for at in range(len(rows))}
    while (typed := _read_line(f"Your choice (1-{len(rows)}, or q to quit): ")) not in answers:
        if typed in ("q", "quit", "exit"):
            raise Left
        click.echo(wrapped(f"That is not a choice. Type a number from 1 to {len(rows)}."))
    return answers[typed]


def _items_among(spelt_names: dict[str, int]) -> list[str]:
    return [item for item in (*CARDS, *LANDMARKS) if spelling(item_name(item)) in spelt_names]


def _read_line(prompt: str) -> str:
    click.echo(prompt, nl=False)
    line = sys.stdin.buffer.readline(1000) if sys.stdin else b""
    if not (line and sys.stdin.isatty()):
        click.echo()  # nobody pressed Enter on this screen
    if not line:
        raise Left
    return spelling(line.decode("utf-8-sig", "replace"))
